# PLAY_DOMAIN=play.example.com PLAY_SSH_PORT=2222 docker compose -f docs/deploy/compose.yaml up -d --build
name: sallyport

services:
  sallyport:
    build:
      context: ../..
      dockerfile: docs/deploy/Dockerfile
    restart: unless-stopped
    environment:
      SALLYPORT_DOMAIN: ${PLAY_DOMAIN:?name the domain}
      # The container has no right to low ports, so it listens on high ones, and is told what the world sees.
      SALLYPORT_HTTP: ":8443"
      SALLYPORT_REDIRECT: ":8080"
      SALLYPORT_PUBLIC_URL: https://${PLAY_DOMAIN}
      SALLYPORT_PUBLIC_SSH: ${PLAY_DOMAIN}:${PLAY_SSH_PORT:-22}
    ports:
      - "443:8443"
      - "80:8080"
      - "${PLAY_SSH_PORT:-22}:2222"
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

networks:
  default:
    # Without this, Docker passes IPv6 players on from an address of its own, and they all count as one. It needs Docker
    # Engine 27.
    enable_ipv6: true

volumes:
  data:
