export const CHOSEN_TEAM = 'team-17';

/** Each owns the names that end in its two digits, and the rest are unowned. A leading `*` is the slowest to match. */
export const FORTY_TEAMS = Array.from({ length: 40 }, (_, index) => {
  const digits = String(index + 10);
  return { name: `team-${digits}`, groups: [`load-group-*${digits}`], topics: [`load-topic-*${digits}`] };
});
