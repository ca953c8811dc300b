FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# npm also installs the binaries for musl, which this image cannot use.
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -rf node_modules/@*/*musl* node_modules/@koromix/*/musl*

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json ./
COPY --from=build /app/proto proto
COPY --from=build /app/maps maps
COPY --from=build /app/dist dist
RUN mkdir /data && chown 1000:1000 /data

# With this host, the service will not start until it is given keys or PATHBAKE_OPEN=true.
ENV NODE_ENV=production PATHBAKE_HOST=0.0.0.0 PATHBAKE_DATA=/data
# The base image's user `node`, by number so that an orchestrator can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PATHBAKE_PORT || 8080}/healthz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/cli/main.js"]
CMD ["serve"]
