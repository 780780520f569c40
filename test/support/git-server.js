// Serves the repositories in a folder over HTTP on loopback, through the real `git http-backend`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';

export async function startGitServer(box, folder) {
  let requests = 0;
  const server = http.createServer(async (request, response) => {
    requests++;
    const url = new URL(request.url, 'http://127.0.0.1');
    const backend = spawn('git', ['http-backend'], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {
        ...box.env,
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: request.headers['git-protocol'],
        PATH_INFO: url.pathname.replace(/\.git\//, '/.git/'),
        QUERY_STRING: url.search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      },
    });
    request.pipe(backend.stdin).on('error', () => {});
    const output = await buffer(backend.stdout);
    const split = output.indexOf('\r\n\r\n');
    const lines = output.subarray(0, split).toString().split('\r\n');
    const headers = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(parseInt(headers.Status ?? '200'), headers).end(output.subarray(split + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    url: (name) => `http://127.0.0.1:${port}/${name}.git`,
    requests: () => requests,
    close: () => server.close().closeAllConnections(),
    reopen: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  };
}

/** A remote that takes a connection and never answers. */
export async function startSilentServer() {
  const server = http.createServer(() => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
