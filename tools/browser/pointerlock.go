package browser

// pointerLock stands in for the browser's own. While a headless Chromium holds the pointer it moves the mouse in a
// loop, which takes a whole core, and on a busy machine queues more input than the page can take.
//
// It keeps the standard's rule: a lock needs a click or a key, unless the page itself let go of the last one.
const pointerLock = `{
	let holder = null, releasedByPage = false;
	const change = (element) => new Promise((resolve) => {
		const { port1, port2 } = new MessageChannel(); // a task of its own, even where timers are simulated
		port1.onmessage = () => {
			if (holder !== element) {
				holder = element;
				document.dispatchEvent(new Event('pointerlockchange'));
			}
			resolve();
		};
		port2.postMessage(0);
	});
	Object.defineProperty(Document.prototype, 'pointerLockElement', { get: () => holder });
	Element.prototype.requestPointerLock = function () {
		const allowed = navigator.userActivation.isActive || releasedByPage;
		return allowed ? change(this) : Promise.reject(new DOMException('It needs a gesture.', 'NotAllowedError'));
	};
	Document.prototype.exitPointerLock = () => {
		releasedByPage ||= holder !== null;
		change(null);
	};
}`
