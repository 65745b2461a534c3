import { Failure } from "../../base/failure.ts";

const HEADER_BYTES = 8;
const STDERR = 2;
const ENGINE_ERROR = 3;

export interface LogLine {
  stream: "stdout" | "stderr";
  text: string;
}

/**
 * The lines of a container's log. Without a TTY it comes in frames: the stream in byte 0 and the length in bytes 4 to 7.
 * A line or a character may span frames, with frames of the other stream between them.
 */
export function logLines(log: Buffer, tty: boolean): LogLine[] {
  const lines: LogLine[] = [];
  const streams = {
    stdout: { decoder: new TextDecoder(), open: "" },
    stderr: { decoder: new TextDecoder(), open: "" },
  };
  const take = (stream: LogLine["stream"], bytes: Buffer): void => {
    const state = streams[stream];
    const parts = state.decoder.decode(bytes, { stream: true }).split("\n");
    parts[0] = state.open + parts[0];
    state.open = parts.pop() ?? "";
    for (const text of parts) lines.push({ stream, text: text.replace(/\r$/, "") });
  };
  if (tty) take("stdout", log);
  for (let at = 0; !tty && at + HEADER_BYTES <= log.length; ) {
    const type = log.readUInt32LE(at);
    if (type > ENGINE_ERROR) throw new Failure("Its log is not in Docker's framed format.");
    const end = at + HEADER_BYTES + log.readUInt32BE(at + 4);
    take(type >= STDERR ? "stderr" : "stdout", log.subarray(at + HEADER_BYTES, end));
    at = end;
  }
  for (const stream of ["stdout", "stderr"] as const) {
    if (streams[stream].open) lines.push({ stream, text: streams[stream].open });
  }
  return lines;
}
