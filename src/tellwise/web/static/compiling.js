// Follows the first start's compiling in the notice above the page, and takes that away at the end.

import { sleep } from "./app.js";

const notice = document.querySelector("#compiling");

for (;;) {
  await sleep(1000);
  const { done, total } = await fetch("/api/compiling").then((response) => response.json(), () => ({}));
  if (done === total) break;
  notice.querySelector("output").value = done;
  if (done) notice.querySelector("progress").value = done;
}
notice.remove();
