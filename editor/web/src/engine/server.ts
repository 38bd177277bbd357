// The backend of "orograph edit".
import { connection, Failure, type Backend, type Bytes } from "./api";

const FORBIDDEN = 403;

export const server: Backend = {
  joinsWindows: true,
  async exchange(name, body) {
    let response: Response;
    let bytes: Bytes;
    try {
      response = await fetch(name, { method: "POST", body });
      bytes = new Uint8Array(await response.arrayBuffer());
      if (response.status === FORBIDDEN) throw new Error("another server has taken the port");
    } catch {
      connection.onLost?.();
      throw new Failure({ error: "The server does not answer" });
    }
    if (!response.ok) throw new Failure({ error: new TextDecoder().decode(bytes).trim() });
    return bytes;
  },
};
