// The files that the user has picked or dropped, with those in folders.
import { isWorthOpening } from "allocsim-wasm";

export interface Picked {
  path: string;
  file: File;
}

export function picked(input: HTMLInputElement): Picked[] {
  const files = [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  // Otherwise picking the same file again would be no change.
  input.value = "";
  return files.filter(({ file }) => !file.webkitRelativePath || isWorthOpening(file.webkitRelativePath));
}

const fileOf = (entry: FileSystemFileEntry): Promise<File> =>
  new Promise((resolve, reject) => entry.file(resolve, reject));

async function inFolder(folder: FileSystemDirectoryEntry): Promise<Picked[]> {
  const reader = folder.createReader();
  const nextBatch = (): Promise<FileSystemEntry[]> =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const found: Picked[] = [];
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const entry of batch) {
      const path = entry.fullPath.slice(1) + (entry.isDirectory ? "/" : "");
      if (!isWorthOpening(path)) continue;
      if (entry.isDirectory) found.push(...(await inFolder(entry as FileSystemDirectoryEntry)));
      else found.push({ path, file: await fileOf(entry as FileSystemFileEntry) });
    }
  }
  return found;
}

export async function dropped(transfer: DataTransfer): Promise<Picked[]> {
  // The items can be read only while the event lasts, so each is started before any is awaited.
  const found = [...transfer.items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return inFolder(entry as FileSystemDirectoryEntry);
    const file = item.getAsFile();
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}
