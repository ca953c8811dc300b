import type { RequestListener } from 'node:http';
import type { Socket } from 'node:net';

/** While this many requests wait on a connection, no more are read from it. */
const MOST_WAITING = 32;

/**
 * Serves each request once those before it on its connection are answered. Node only sends the answers in order: it
 * would let a question overtake a write, and work out any number of answers for a caller who reads none.
 */
export function inOrder(serve: RequestListener): RequestListener {
  const backlogs = new WeakMap<Socket, Backlog>();
  return (request, response) => {
    if (response.socket) return serve(request, response);
    const backlog = backlogs.get(request.socket) ?? new Backlog(request.socket);
    backlogs.set(request.socket, backlog);
    backlog.add();
    response.once('socket', () => {
      backlog.remove();
      serve(request, response);
    });
  };
}

class Backlog {
  private waiting = 0;

  constructor(private readonly socket: Socket) {
    // Node resumes reading after each request that it has parsed.
    socket.on('resume', () => this.pauseIfFull());
  }

  add(): void {
    this.waiting++;
    this.pauseIfFull();
  }

  remove(): void {
    if (this.waiting-- === MOST_WAITING) this.socket.resume();
  }

  private pauseIfFull(): void {
    if (this.waiting >= MOST_WAITING) this.socket.pause();
  }
}
