// Talks to the playground's server: actions go out as requests, and the chats come in live.

export class Refusal extends Error {}

export async function ask(type, fields) {
  let reply;
  try {
    const body = JSON.stringify({ type, ...fields });
    reply = await (await fetch("api/do", { method: "POST", body })).json();
  } catch {
    throw new Refusal("offline");
  }
  if (reply.refusal) throw new Refusal(reply.refusal);
  return reply;
}

/** Follows one person's chats. Returns a function that stops following. */
export function follow(person, onFrame, onLost) {
  const socket = new WebSocket(`ws://${location.host}/api/feed/${person}`);
  socket.onmessage = (event) => onFrame(JSON.parse(event.data));
  socket.onclose = onLost;
  return () => {
    socket.onmessage = socket.onclose = null;
    socket.close();
  };
}
