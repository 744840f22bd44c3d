/** Runs `work` with something that has a test context's `after`, and then cleans up in reverse. */
export async function withScope(work) {
  const cleanups = [];
  try {
    return await work({ after: (cleanup) => cleanups.unshift(cleanup) });
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
