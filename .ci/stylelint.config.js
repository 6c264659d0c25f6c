import { browsers } from "./browsers.js";

// A browser that lacks one of these has no use for it, or looks a little plainer.
const optional = [
  "css-overscroll-behavior", "css-scrollbar", "css-touch-action", "css3-cursors", "extended-system-fonts",
];

export default {
  plugins: ["stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/no-unsupported-browser-features": [true, { browsers, ignore: optional, ignorePartialSupport: true }],
    "media-feature-range-notation": "prefix",
  },
};
