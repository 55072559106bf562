// What goes wrong around someone who is using the console: their own hand, their network, and the broker.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { test } from 'node:test';
import { screenshot } from './browser.js';
import { addLetters, command, emptyBroker, limit, links, listed, open } from './stage.js';

const ready = async (channel) => (await channel.checkQueue('invoices')).messageCount;
const focused = (page) => page.evaluate(() => document.activeElement.textContent);

/** A proxy that ends TLS on loopback, and passes the Host header on. While it is `cut`, it answers as a gateway does. */
async function tlsProxy(t, link) {
  const [key, cert] = ['target/proxy.key', 'target/proxy.crt'];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1'.split(' ');
  execFileSync('openssl', [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const { hostname, port, pathname } = new URL(link);
  const proxy = { cut: false };
  const server = https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (asked, answer) => {
    if (proxy.cut) return answer.writeHead(502).end();
    const { url: path, method, headers } = asked;
    const passed = http.request({ hostname, port, path, method, headers }, (given) =>
      given.pipe(answer.writeHead(given.statusCode, given.headers)),
    );
    return asked.pipe(passed.on('error', () => answer.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return Object.assign(proxy, { link: `https://localhost:${server.address().port}${pathname}` });
}

test(
  'behind a TLS proxy a draft outlives Back, a reload and a cut, and a double click sends it once',
  limit,
  async (t) => {
    const channel = await emptyBroker(t);
    const proxy = await tlsProxy(t, links.main);
    const page = await open(t, `${proxy.link}#/messages?id=ConsoleFixtures.DUE`, { ignoreHTTPSErrors: true });
    const [body, send] = [page.getByLabel('Body'), page.getByRole('button', { name: 'Send' })];
    await body.fill('{"invoiceId": "typed", "lines": []}');
    await page.getByRole('link', { name: 'Map' }).click();
    await page.goBack();
    await page.reload();
    assert.match(await body.inputValue(), /typed/);

    proxy.cut = true;
    await body.fill('{"invoiceId": "typed offline", "lines": []}');
    await page.locator('.editor').getByText('The console does not answer.').waitFor();
    proxy.cut = false;
    await send.dblclick({ delay: 80 });

    await page.getByText('The broker confirmed it').waitFor();
    await page.locator('button[aria-busy=true]').waitFor({ state: 'detached' });
    assert.equal(await ready(channel), 1);
    assert.equal(await focused(page), 'Send');
  },
);

test('the place and the ticks are kept, and a double click replays once', limit, async (t) => {
  const channel = await emptyBroker(t);
  await addLetters(
    channel,
    Array.from({ length: 70 }, (_, n) => `n${n}`),
  );
  const page = await open(t, `${links.main}#/letters?offset=50`);
  await page.getByLabel('Select n68').check();
  await page.getByLabel('Select n69').check();
  const last = page.getByRole('row', { name: /n69/ }).getByRole('link');
  await last.click();
  await page.getByRole('link', { name: '← Dead letters' }).click();
  await page.getByText('2 selected').waitFor();
  assert.ok(await last.evaluate((link) => link === document.activeElement && scrollY > 0));

  await last.click();
  await page.getByRole('button', { name: 'Replay', exact: true }).dblclick({ delay: 150 });

  await page.getByText('51 to 69 of 69').waitFor();
  await page.getByText('1 selected').waitFor();
  assert.equal(await page.locator('.toast').count(), 1);
  assert.equal(await page.getByRole('dialog').count(), 0);
  assert.equal(await ready(channel), 1);

  await channel.purgeQueue('invoices.dlq');
  await page.getByText('69 letters left since the last reading').waitFor();
  await screenshot(page, 'purged');
  await page.getByRole('button', { name: 'Read again' }).press('Enter');
  await listed(page, 'No dead letters');
  assert.equal(await focused(page), 'Read again');
});

test('an edit whose replay fails is still there', limit, async (t) => {
  const channel = await emptyBroker(t);
  await addLetters(channel, ['mine']);
  await channel.deleteQueue('invoices');
  const page = await open(t, `${links.main}#/letters`);
  await page.getByRole('table').getByRole('link').click();
  await page.getByRole('button', { name: 'Edit and replay' }).press('Enter');
  await page.getByLabel('Body').fill('{"invoiceId": "mended", "lines": []}');
  await page.getByRole('button', { name: 'Replay the edit' }).click();
  await page.getByText('that queue does not exist').waitFor();

  await channel.assertQueue('invoices');
  await page.reload();
  await page.getByRole('button', { name: 'Replay the edit' }).click();

  await listed(page, 'No dead letters');
  assert.match((await channel.get('invoices', { noAck: true })).content.toString(), /mended/);
});

test('what the console cannot know is not called well', limit, async (t) => {
  const page = await open(t, `${links.wrongPassword}#/map?only=trouble`);
  await page.getByText('The broker cannot be reached.').waitFor();
  await listed(page, 'No queue is flagged, but their state is not known');
  await screenshot(page, 'wrong password');
  await page.getByRole('link', { name: /^Dead letters/ }).click();
  await page.getByText('It is not known what invoices.dlq holds now.').waitFor();

  const other = await open(t, links.wrongManagement);
  await other.getByText(/Drift is not known.*refused the user/).waitFor();
  await other.getByRole('link', { name: 'Drift ?' }).waitFor();
});

test('a memory alarm is shown for as long as it lasts', limit, async (t) => {
  const page = await open(t, links.main);
  await page.getByText('Live', { exact: true }).waitFor();

  await command('raise a memory alarm');
  await page.getByText('The broker blocks all publishers: it is low on memory.').waitFor();
  await screenshot(page, 'alarm');
  await command('end the alarm');

  await page.getByText('Live', { exact: true }).waitFor();
});
