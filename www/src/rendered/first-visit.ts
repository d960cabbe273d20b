// Whether the full page will open on its first example, which is what has been rendered. `Model::start` decides that.
// docs/sharing.md has the names in storage.

const hasDrafts = (): Promise<boolean> =>
  new Promise((resolve) => {
    const opening = indexedDB.open("allocsim");
    // Asking must not create it.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    opening.onerror = () => resolve(false);
    opening.onsuccess = () => {
      const counting = opening.result.transaction("drafts").objectStore("drafts").count();
      counting.onsuccess = () => resolve(counting.result > 0);
      opening.result.close();
    };
  });

export async function isFirstVisit(): Promise<boolean> {
  if (location.hash) return false;
  try {
    return !Object.keys(localStorage).some((key) => key.startsWith("allocsim.draft.")) && !(await hasDrafts());
  } catch {
    // Storage is blocked, so it holds nothing.
    return true;
  }
}
