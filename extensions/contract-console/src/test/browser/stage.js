// BrowserStage and a browser, for as long as the tests that import this run.
import { after, before } from 'node:test';
import amqp from 'amqplib';
import { launchBrowser, openPage, startJava } from './browser.js';

export const limit = { timeout: 90_000 };
export const links = {};
let stage;
let browser;

before(async () => {
  stage = startJava('.', 'io.github.amqpcontract.console.BrowserStage');
  browser = await launchBrowser();
  Object.assign(links, JSON.parse(await stage.awaitLine(/^{.*/)));
}, limit);
after(() => Promise.all([stage?.stop(), browser?.close()]));

export async function command(line) {
  stage.tell(line);
  return JSON.parse(await stage.awaitLine(/^{.*/));
}

export const open = (test, link, options) => openPage(test, browser, link, options);

export const listed = (page, text) => page.getByRole('heading', { name: text, exact: true }).waitFor();

/** A channel to the broker behind `links.main`, with its queues emptied. */
export async function emptyBroker(test) {
  const connection = await amqp.connect(links.broker);
  test.after(() => connection.close());
  const channel = await connection.createConfirmChannel();
  await channel.purgeQueue('invoices');
  await channel.purgeQueue('invoices.dlq');
  return channel;
}

/** Dead letters as a worker leaves them, which `links.main` has then read. */
export async function addLetters(channel, ids) {
  for (const [n, id] of ids.entries()) {
    const headers = {
      'x-tenant': 'acme',
      'x-failed-queue': 'invoices',
      'x-failure-kind': 'rejected',
      'x-last-error': 'no card',
      'x-original-exchange': 'finance',
      'x-original-routing-key': 'invoice.due',
      'x-failed-at': Date.now() - 1000 * n,
    };
    const body = Buffer.from(JSON.stringify({ invoiceId: id, lines: [] }));
    channel.sendToQueue('invoices.dlq', body, { messageId: id, contentType: 'application/json', headers });
  }
  await channel.waitForConfirms();
  await readUntil(ids);
}

export async function readUntil(ids) {
  for (;;) {
    const { queues, page } = await (await fetch(`${links.main}api/letters`)).json();
    if (!queues[0].busy) {
      if (page.total === ids.length && page.rows.every((row) => ids.includes(row.messageId))) return;
      await fetch(`${links.main}api/letters/read?again=true`, { method: 'POST' });
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}
