// What a newcomer does with `./run demo console`.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchBrowser, openPage, screenshot, startJava } from './browser.js';

const limit = { timeout: 90_000 };
let demo;
let browser;
let link;

before(async () => {
  demo = startJava('../../examples', 'io.github.amqpcontract.examples.console.ConsoleDemo');
  browser = await launchBrowser();
  link = await demo.awaitLine(/http:\S+/);
}, limit);
after(() => Promise.all([demo?.stop(), browser?.close()]));

test('a failed order is found, mended, replayed and handled', limit, async (t) => {
  const page = await openPage(t, browser, link);
  await page.getByRole('link', { name: /^billing/ }).click();
  await page.getByRole('link', { name: 'See its dead letters' }).click();
  await page
    .getByRole('row', { name: /order-A-1001/ })
    .getByRole('link')
    .click();

  assert.match(await page.locator('.code .broken').innerText(), /"quantity": 0.*greater than or equal to 1/s);
  await screenshot(page, 'letter');
  await page.getByRole('button', { name: 'Edit and replay' }).click();
  await page.locator('.editor .issues').waitFor();
  assert.ok(await page.getByRole('button', { name: 'Replay the edit' }).isDisabled());
  await screenshot(page, 'edit');
  const body = page.getByLabel('Body');
  await body.fill((await body.inputValue()).replace('"quantity": 0', '"quantity": 1'));
  await page.getByRole('button', { name: 'Replay the edit' }).click();

  await page.getByText('1 of 1 letter edited and replayed', { exact: true }).waitFor();
  await demo.awaitLine(/billing handled order-A-1001, which was edited and replayed/);
  await page.getByRole('row', { name: /order-A-1002/ }).waitFor();
  await page.getByRole('row', { name: /order-A-1001/ }).waitFor({ state: 'detached' });
});

test('a test message is checked as it is typed, and then sent', limit, async (t) => {
  const page = await openPage(t, browser, `${link}#/messages?id=Bookshop.ORDERED`);
  await page.getByText('It fits the contract.').waitFor();
  await screenshot(page, 'catalogue');
  const body = page.getByLabel('Body');
  const example = await body.inputValue();

  await body.fill(example.replace('someone@example.com', 'no address'));
  await page.locator('.issues', { hasText: 'customer' }).waitFor();
  assert.ok(await page.getByRole('button', { name: 'Send' }).isDisabled());
  assert.match(await page.locator('.typing .broken').textContent(), /"customer": "no address"/);
  await screenshot(page, 'invalid field');
  await body.fill(example);
  await page.getByRole('button', { name: 'Send' }).click();

  await page.getByText('The broker confirmed it').waitFor();
  await demo.awaitLine(/billing handled .*, a test message/);
});

test('trouble stands out on the map, in light and in dark', limit, async (t) => {
  const page = await openPage(t, browser, link, { colorScheme: 'light' });
  await page.getByRole('link', { name: /^analytics.*no consumer.*growing/ }).waitFor();
  await screenshot(page, 'map');
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();

  await page.getByRole('link', { name: 'Only trouble' }).click();
  await page.getByRole('link', { name: /^ledger/ }).waitFor({ state: 'detached' });
  await page.getByRole('link', { name: /^analytics/ }).click();
  await page.getByRole('button', { name: 'Switch between light and dark' }).click();
  await page.reload();

  await page.getByText('No worker is taking its messages.').waitFor();
  assert.notEqual(await background(), light);
});

test('every view fits a phone', limit, async (t) => {
  const page = await openPage(t, browser, link, { viewport: { width: 375, height: 760 } });
  const views = { map: '.node.queue', 'messages?id=Bookshop.ORDERED': '.fields', letters: '.letters' };
  const { page: found } = await (await fetch(`${link}api/letters`)).json();
  views[`letter?id=${found.rows[0].id}`] = '.code';
  for (const [view, part] of Object.entries(views)) {
    await page.goto(`${link}#/${view}`);
    await page.locator(part).first().waitFor();
    await screenshot(page, `phone ${view}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, view);
  }
});
