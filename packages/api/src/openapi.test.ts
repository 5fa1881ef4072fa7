import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { API_ROOT, endpoints } from './endpoints';
import { openApiDocument } from './openapi';

interface Document {
  paths: Record<string, Record<string, { operationId: string; parameters?: unknown[] }>>;
  components: { schemas: Record<string, { type: unknown }> };
}

const document = openApiDocument() as unknown as Document;

describe('the OpenAPI document', () => {
  it('has every operation, as does the manual', () => {
    const manual = readFileSync(new URL('../../../docs/reference/api.md', import.meta.url), 'utf8');
    for (const [name, { method, path }] of Object.entries(endpoints)) {
      expect(document.paths[API_ROOT + path]?.[method.toLowerCase()]?.operationId).toBe(name);
      expect(manual).toContain(`\`${method} ${path}\``);
    }
  });

  it('states the limits that the input is checked against', () => {
    expect(document.paths['/api/v1/alerts']!.get!.parameters).toContainEqual(
      expect.objectContaining({
        name: 'limit',
        schema: { type: 'integer', minimum: 1, maximum: 1000, default: 100 },
      }),
    );
  });

  it('refers only to schemas that it holds, none of them made nullable by one use', () => {
    const { schemas } = document.components;
    const referred = JSON.stringify(document).matchAll(/#\/components\/schemas\/(\w+)/g);
    expect(new Set(Array.from(referred, ([, name]) => name))).toEqual(new Set(Object.keys(schemas)));
    for (const schema of Object.values(schemas)) expect(schema.type).toBe('object');
  });
});
