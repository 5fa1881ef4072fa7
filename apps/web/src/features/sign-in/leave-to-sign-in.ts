/** For a session that has ended. The sign-in page says so, and leads back here. */
export function leaveToSignIn(): void {
  const next = location.pathname + location.search + location.hash;
  // Replacing it keeps Back from leading to a page that would only leave again.
  location.replace(`/sign-in?${new URLSearchParams({ error: 'expired', next })}`);
}
