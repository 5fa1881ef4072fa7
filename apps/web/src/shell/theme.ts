/** A cookie, so that the server sends the right colours and no page flashes white at night. */
export const THEME_COOKIE = 'tideline-theme';

const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

export function themeFrom(text: string | undefined): Theme {
  return THEMES.find((theme) => theme === text) ?? 'system';
}
