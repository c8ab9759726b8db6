// Sends dropped or chosen files as one tar archive, which the browser streams from the disk.

const BLOCK = 512;
const encoder = new TextEncoder();

/** The files of a drop, folders searched in full, as [path, file] pairs. */
export async function dropped(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.length) return chosen(transfer.files);
  const files = [];
  for (const entry of entries) {
    if (entry.isFile) {
      files.push([entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]);
      continue;
    }
    const reader = entry.createReader();
    for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
      for (const inner of some) entries.push(inner);
    }
  }
  return files;
}

export const chosen = (list) => [...list].map((file) => [file.webkitRelativePath || file.name, file]);

/** Start an import. `progress` gets the share that has been sent. */
export function upload(files, { encoding, limit, progress }) {
  if (!files.length) throw new Error("There are no files in that.");
  const alone = files.length === 1 && !files[0][0].includes("/"); // a folder's name is kept too
  const body = alone ? files[0][1] : tar(files);
  if (body.size > limit) throw new Error("That is too much at once. Zip it, or import it in parts.");
  const query = new URLSearchParams(alone ? { file_name: files[0][1].name } : {});
  if (encoding) query.set("encoding", encoding), query.set("replace", "1");
  return new Promise((done, fail) => {
    const request = new XMLHttpRequest(); // fetch cannot report on an upload
    request.open("POST", `/api/jobs/import?${query}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => progress(event.loaded / event.total);
    request.onload = () => (request.status < 300 ? done() : fail(new Error(request.response?.detail)));
    request.onerror = () => fail(new Error("The files could not be sent. Is Tellwise still running?"));
    request.send(body);
  });
}

function tar(files) {
  // In order of path, so that the files of an IRC month follow each other.
  const parts = files.toSorted(([a], [b]) => (a < b ? -1 : 1)).flatMap(([path, file]) => {
    const name = encoder.encode(`${path}\0`);
    return [...member("L", name, name.length), ...member("0", file, file.size)];
  });
  return new Blob([...parts, new Uint8Array(2 * BLOCK)]);
}

// Type "L" is GNU tar's way to give the next member a name of any length.
function member(type, content, size) {
  const header = new Uint8Array(BLOCK);
  const put = (offset, text) => header.set(encoder.encode(text), offset);
  put(0, "file");
  put(124, size.toString(8).padStart(11, "0"));
  put(148, " ".repeat(8));
  put(156, type);
  put(257, "ustar  ");
  put(148, `${header.reduce((sum, byte) => sum + byte).toString(8).padStart(6, "0")}\0`);
  return [header, content, new Uint8Array((BLOCK - (size % BLOCK)) % BLOCK)];
}
