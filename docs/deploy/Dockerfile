# From the top of a clone: docker build -f docs/deploy/Dockerfile -t sallyport .
FROM golang:1.26 AS build
# An image that was pulled earlier may have an older Go than go.mod needs, and would refuse to fetch that one.
ENV GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /sallyport . && mkdir /data

FROM scratch
# For the certificate authority, NATS and other nodes.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /sallyport /sallyport
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
ENV SALLYPORT_DATA=/data
VOLUME /data
EXPOSE 8080 8443 2222
ENTRYPOINT ["/sallyport"]
