ARG NODE_IMAGE=docker.io/library/node:24-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM ${NODE_IMAGE}
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
RUN ln -s /app/dist/index.js /usr/local/bin/homebox-mcp && install -d -m 700 -o 1000 -g 1000 /data

# On this address the server refuses to start without MCP_AUTH_TOKEN or OAuth.
ENV NODE_ENV=production \
    MCP_TRANSPORT=http \
    MCP_HTTP_HOST=0.0.0.0 \
    MCP_HTTP_PORT=8765 \
    HOMEBOX_MCP_DATA_DIR=/data
USER 1000:1000
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s CMD ["node", "-e", \
    "fetch('http://127.0.0.1:' + process.env.MCP_HTTP_PORT + '/health').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["homebox-mcp"]
