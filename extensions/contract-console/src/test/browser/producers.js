// Letters that real Python and Node programs have published, and that the broker itself has dead-lettered.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { screenshot } from './browser.js';
import { emptyBroker, limit, links, listed, open, readUntil } from './stage.js';

async function produce(t) {
  const channel = await emptyBroker(t);
  execFileSync(process.env.PYTHON ?? 'python3', ['src/test/browser/producer.py', links.broker]);
  // Node escapes nothing, so this adds the escapes of Go and PHP.
  const body = JSON.stringify({ invoiceId: 'AT&T INV/2027/17', lines: [{ sku: 'ink', quantity: 2 }] })
    .replace('&', '\\u0026')
    .replaceAll('/', '\\/');
  const options = { messageId: 'node', contentType: 'application/json', headers: { 'x-tenant': Buffer.from('web') } };
  channel.publish('finance', 'invoice.due', Buffer.from(body), options);
  await channel.waitForConfirms();
  channel.reject(await channel.get('invoices'), false);
  await readUntil(['python', 'python-latin', 'node']);
  return channel;
}

test('letters of Python and Node are found by what the page shows, and edited only where typed', limit, async (t) => {
  const channel = await produce(t);
  const expected = {
    müller: ['python'],
    'INV/2027/17': ['node', 'python'],
    'AT&T ': ['node'],
    '"quantity": 0': ['python'],
    error: [],
    death: [],
  };
  for (const [search, ids] of Object.entries(expected)) {
    const { page } = await (await fetch(`${links.main}api/letters?q=${encodeURIComponent(search)}`)).json();
    assert.deepEqual(page.rows.map((row) => row.messageId).sort(), ids, search);
  }

  const page = await open(t, `${links.main}#/letters?q=python-latin`);
  await listed(page, '1 letter');
  await page.getByRole('table').getByRole('link').click();
  await page.getByRole('button', { name: 'Edit and replay' }).click();
  await page.getByLabel('Body, as Base64').waitFor();
  await page.locator('.editor .issues').waitFor();
  assert.ok(await page.getByRole('button', { name: 'Replay the edit' }).isDisabled());

  await page.goto(`${links.main}#/letters?q=Müller`);
  await page
    .getByRole('row', { name: /python ·/ })
    .getByRole('link')
    .click();
  await page.getByRole('button', { name: 'Edit and replay' }).click();
  await page.locator('.typing .broken').waitFor();
  await screenshot(page, 'python letter');
  const body = page.getByLabel('Body');
  await body.fill((await body.inputValue()).replace('"quantity": 0', '"quantity": 3'));
  await page.getByRole('button', { name: 'Replay the edit' }).click();
  await page.getByText('1 of 1 letter edited and replayed', { exact: true }).waitFor();

  const { content, properties } = await channel.get('invoices', { noAck: true });
  assert.equal(
    content.toString(),
    '{"invoiceId": "M\\u00fcller INV/2027/17", "lines": [{"sku": "pen", "quantity": 3}]}',
  );
  assert.deepEqual(properties.headers.shop, Buffer.from('web'));
});
