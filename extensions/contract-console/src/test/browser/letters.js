// Dead letters and the map, on a broker that starts with 61 dead letters. Each test leaves them for the next.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { screenshot } from './browser.js';
import { command, limit, links, listed, open } from './stage.js';

test('markup in a letter stays text', limit, async (t) => {
  const page = await open(t, `${links.main}#/letters`);
  await listed(page, '61 letters');
  assert.equal(await page.locator('main img, main b').count(), 0);

  await page
    .getByRole('table')
    .getByRole('link', { name: /<img src=x/ })
    .click();

  assert.match(await page.locator('.code').innerText(), /<b>bold<\/b>/);
  assert.equal(await page.locator('main img, main b').count(), 0);
});

test('a read-only console offers no change', limit, async (t) => {
  const page = await open(t, `${links.readOnly}#/letters`);
  await listed(page, '61 letters');

  assert.equal(await page.getByRole('button', { name: /Replay|Discard/ }).count(), 0);
});

test('letters are searched, selected and replayed by keyboard', limit, async (t) => {
  const page = await open(t, `${links.main}#/letters`);
  await page.getByRole('link', { name: 'Older' }).press('Enter');
  await page.getByText('51 to 61 of 61').waitFor();
  await page.keyboard.type('/"m1');
  await listed(page, '11 letters');
  await page.reload();
  assert.equal(await page.getByRole('searchbox').inputValue(), '"m1');

  await page.getByLabel('Select m10').press('Space');
  await page.getByLabel('Select m11').press('Space');
  await page.getByRole('button', { name: 'Replay 2' }).press('Enter');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');

  await page.getByText('2 of 2 letters replayed', { exact: true }).waitFor();
  await listed(page, '9 letters');
  assert.deepEqual(await command('count'), { dead: 59, ready: 2 });
});

test('a group is downloaded, and discarded only as it was asked about', limit, async (t) => {
  const page = await open(t, `${links.main}#/letters`);
  await page
    .getByRole('navigation', { name: 'Groups' })
    .getByRole('link', { name: /gateway down/ })
    .click();
  await listed(page, '5 letters');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download' }).click(),
  ]);
  const saved = readFileSync(await download.path(), 'utf8')
    .trim()
    .split('\n');
  assert.deepEqual(
    saved.map((line) => JSON.parse(line).id),
    ['m55', 'm56', 'm57', 'm58', 'm59'],
  );

  await page.getByRole('button', { name: 'Discard all' }).click();
  await page.getByRole('button', { name: 'Cancel' }).press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Discard all' }).click();
  assert.deepEqual(await command('add a letter'), { dead: 60, ready: 2 });
  const colleague = await open(t, `${links.main}#/letters`);
  await colleague.getByText('1 new letter not read yet.').waitFor();
  await colleague.getByRole('button', { name: 'Read again' }).click();
  await page.locator('h2', { hasText: '6 letters' }).waitFor();
  await screenshot(page, 'question');
  await page.getByRole('dialog', { name: 'Discard 5 letters?' }).getByRole('button', { name: 'Discard' }).click();

  await page.getByText('5 of 5 letters discarded', { exact: true }).waitFor();
  await listed(page, '1 letter');
  assert.deepEqual(await command('count'), { dead: 55, ready: 2 });
});

test('a hundred queues are narrowed by search and focus', limit, async (t) => {
  const page = await open(t, links.hundred);
  await page.getByRole('link', { name: /^work-99/ }).waitFor();
  assert.equal(await page.locator('.node.queue').count(), 100);
  await screenshot(page, 'hundred');

  await page.getByRole('searchbox').fill('area-4');
  await page.getByRole('link', { name: /^work-99/ }).waitFor({ state: 'detached' });
  assert.equal(await page.locator('.node.queue').count(), 10);
  await page.getByRole('link', { name: /^work-42/ }).click();

  await page.getByRole('complementary').waitFor();
  assert.equal(await page.locator('.node.queue').count(), 1);
  assert.equal(await page.locator('.node.route').count(), 1);
});

test('partitions, delays, per-instance queues and drift have their place', limit, async (t) => {
  const page = await open(t, links.missing);
  await page.getByRole('link', { name: /^letters.*2 partitions.*missing/ }).waitFor();
  await page.getByRole('link', { name: /^reminders, delayed/ }).waitFor();
  await page.getByRole('link', { name: /^cache.*one queue for each worker$/ }).waitFor();

  // This broker has no management plugin. ConsoleCommandTest has the server ask a real one.
  const finding = {
    kind: 'missing',
    resource: 'queue',
    name: 'letters.partition-1',
    description: 'Absent.',
    remedy: '',
  };
  const state = await (await fetch(`${links.missing}api/state`)).json();
  const json = { ...state, drift: { problem: null, value: [finding] } };
  await page.route('**/api/state', (route) => route.fulfill({ json }));
  await page.getByRole('link', { name: /^letters.*drift/ }).waitFor();
  await screenshot(page, 'flow');
  await page.getByRole('link', { name: /^Drift/ }).click();

  await listed(page, 'queue letters.partition-1');
});

test('a broker restart is shown, and loses no letter', limit, async (t) => {
  const page = await open(t, `${links.main}#/letters`);
  await listed(page, '55 letters');

  await command('stop the broker');
  await page.getByText('The broker cannot be reached.').waitFor();
  await screenshot(page, 'broker down');
  await command('start the broker');
  await page.getByText('Live', { exact: true }).waitFor();

  await page.getByRole('button', { name: 'Replay all' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Replay' }).click();
  await page.getByText('55 of 55 letters replayed', { exact: true }).waitFor();
  await listed(page, 'No dead letters');
  assert.deepEqual(await command('count'), { dead: 0, ready: 57 });
});
