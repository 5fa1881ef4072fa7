import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes, UserError } from '@tideline/core';
import { parseAllDocuments } from 'yaml';
import { expandAliases, pastingFault } from '../file/parse-yaml';
import { readTextFile } from '../file/text-file';
import { manifestTopics } from './kafka-topics';
import type { PlannedTopic } from './planned-topic';
import { isTerraformJson, terraformTopics } from './terraform';

/** JSON is parsed far faster than YAML, and a plan holds a whole workspace. */
const MAX_PLAN_BYTES = 64 * 1024 * 1024;
const MAX_YAML_BYTES = 4 * 1024 * 1024;
const TEMPLATE = /\.(j2|jinja2?|tpl|tmpl|gotmpl|erb|jsonnet)$/i;

/** Reads a Terraform plan as JSON, or KafkaTopic manifests from a file or a folder. Throws a `UserError` for anything else. */
export function readPlan(path: string): PlannedTopic[] {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const files = isFolder
    ? readdirSync(path, { recursive: true, encoding: 'utf8' })
        .filter((name) => /\.(ya?ml|json)$/i.test(name) || TEMPLATE.test(name))
        .sort()
        .map((name) => join(path, name))
    : [path];
  const documents = files.flatMap((file) => documentsIn(file).map((value) => ({ file, value })));
  const plans = documents.filter(({ value }) => isTerraformJson(value));
  const topics = documents.flatMap(({ file, value }) =>
    isTerraformJson(value) ? terraformTopics(value as object, file) : manifestTopics(value, file),
  );
  if (topics.length + plans.length > 0) return topics;
  throw new UserError(`${path} holds neither the output of terraform show -json PLANFILE nor a KafkaTopic`);
}

function documentsIn(path: string): unknown[] {
  if (TEMPLATE.test(path)) throw new UserError(`${path} is a template; render it first`);
  const text = readTextFile(path, MAX_PLAN_BYTES);
  if (/^\s*\{\s*"/.test(text)) {
    try {
      return [JSON.parse(text)];
    } catch {
      // The parser's message quotes the file, and a plan holds secrets.
      throw new UserError(`${path} is not valid JSON; it may be cut short, or hold other output too`);
    }
  }
  if (text.length > MAX_YAML_BYTES)
    throw new UserError(`${path} is larger than the limit of ${formatBytes(MAX_YAML_BYTES)} for YAML`);
  const source = text.replace(/\r\n?/g, '\n');
  return parseAllDocuments(source, { merge: true, logLevel: 'error' }).map((document) => {
    const [error] = document.errors;
    if (!error) return expandAliases(document, path);
    const line = error.linePos?.[0].line ?? 1;
    const advice = pastingFault(source.split('\n')[line - 1] ?? '') ?? 'if it is a template, render it first';
    throw new UserError(
      `${path}:${line}: not valid YAML (${error.code.toLowerCase().replaceAll('_', ' ')}); ${advice}`,
    );
  });
}
