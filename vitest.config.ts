import { defineConfig } from 'vitest/config';

/** These only end a test that hangs, so they allow for a machine that is loaded many times over. */
const TIME_LIMITS = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'quick',
          include: ['{apps,packages}/*/src/**/*.test.ts'],
          exclude: ['**/*.real.test.ts'],
          ...TIME_LIMITS,
        },
      },
      {
        // These start servers: Kafka, PostgreSQL, Prometheus, Alertmanager or the built program.
        test: { name: 'real', include: ['{apps,packages}/*/src/**/*.real.test.ts'], ...TIME_LIMITS },
      },
    ],
  },
});
