// Starts the browser, and the Java programs that it is pointed at. `./run console-test` sets the variables.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

export const launchBrowser = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });

/** Runs a main class of a module that has been built, and reads its output line by line. */
export function startJava(module, mainClass) {
  const target = `${module}/target`;
  const classpath = [`${target}/classes`, `${target}/test-classes`, readFileSync(`${target}/test-classpath`, 'utf8')];
  const options = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-cp', classpath.join(':'), mainClass];
  const child = spawn(process.env.JAVA ?? 'java', options, { stdio: ['pipe', 'pipe', 'inherit'] });
  const exit = once(child, 'exit');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    tell: (line) => child.stdin.write(`${line}\n`),
    async awaitLine(pattern) {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const match = pattern.exec(line.value);
        if (match) return match[0];
      }
      return assert.fail(`${mainClass} ended without printing ${pattern}`);
    },
    async stop() {
      child.kill();
      await exit;
    },
  };
}

/** Opens a page for one test, which then fails if a script throws, breaks the policy or asks another host. */
export async function openPage(test, browser, link, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()));
  page.on('request', (request) => request.url().startsWith(new URL(link).origin) || errors.push(request.url()));
  test.after(async () => {
    await screenshot(page, `end of ${test.name}`);
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(link);
  return page;
}

export const screenshot = (page, name) =>
  page.screenshot({ path: `target/screenshots/${name.replace(/\W+/g, '-')}.png` });
