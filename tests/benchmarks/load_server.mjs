// A keep-alive server on loopback for the load benchmarks: node load_server.mjs PORT
//   /items/ID  a small JSON object      /stats   how many requests came since it was last asked
//   /delayed   60% in 200 ms, 32% in 400 ms, 6% in 800 ms and 2% in 1,600 ms
//   /stalling  20 ms, but its 400th request begins two seconds in which nothing is answered
import { createServer } from "node:http";

const counts = { all: 0, delayed: 0, stalling: 0 };
let stallEnds = 0;

const delays = {
  delayed() {
    const place = (counts.delayed++ * 37) % 100;
    return place < 60 ? 200 : place < 92 ? 400 : place < 98 ? 800 : 1600;
  },
  stalling() {
    if (++counts.stalling === 400) stallEnds = performance.now() + 2000;
    return Math.max(stallEnds - performance.now(), 20);
  },
};

createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  const [, name, id] = request.url.split("/");
  const answer = (value) => response.setHeader("content-type", "application/json").end(JSON.stringify(value));
  if (name === "stats") {
    answer({ requests: counts.all });
    return Object.assign(counts, { all: 0, delayed: 0, stalling: 0 });
  }
  counts.all++;
  if (name in delays) return setTimeout(answer, delays[name](), {});
  answer({ id: Number(id), status: "open" });
}).listen(Number(process.argv[2]), "127.0.0.1");
