// The map and the pages of ShopFixtures, which has a database and deployed services.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { screenshot } from './browser.js';
import { limit, links, listed, open } from './stage.js';

const LONG = 'com.example.fulfilment.warehouse.requests.';

/** Waits until the map has just these queues. */
const drawn = (page, names) =>
  page.waitForFunction(
    (wanted) =>
      [...document.querySelectorAll('.node.queue')]
        .map((node) => node.title)
        .sort()
        .join() === wanted,
    names.join(),
  );

test('the map draws where a route goes and nowhere else, and finds it by a key', limit, async (t) => {
  const page = await open(t, links.shop);
  await page
    .getByRole('link', { name: /^billing-2.*replaces billing.*waiting for migrate · 3 left.*handled by accounts/ })
    .waitFor();
  await screenshot(page, 'shop');
  for (const title of await page.locator('.node').all()) {
    assert.ok(await title.evaluate((card) => card.querySelector('strong').offsetHeight < card.offsetHeight - 15));
    assert.ok(await title.locator('strong').evaluate((name) => name.scrollWidth <= name.clientWidth));
  }

  await page.getByRole('searchbox').fill('unheard ');
  await drawn(page, []);
  await page.getByRole('searchbox').fill('order.us.cancelled');
  await drawn(page, ['audit', `${LONG}america`, 'shop, delayed']);
  await page.goto(`${links.shop}#/map?focus=route:ShopFixtures.PLACED`);
  await drawn(page, ['audit', 'billing-2', `${LONG}america`, `${LONG}europe`, 'shop, delayed']);
  await page.getByRole('complementary').getByText('only with the key order.eu.placed').waitFor();
  await page.getByRole('complementary').getByText('storefront').waitFor();
  await screenshot(page, 'route');

  await page.getByRole('complementary').getByRole('link', { name: 'billing-2' }).click();
  await drawn(page, ['billing-2', 'shop, delayed']);
  const [card, frame] = await Promise.all(
    ['.node[aria-current=true]', '.graph'].map((part) => page.locator(part).boundingBox()),
  );
  assert.ok(card.x >= frame.x && card.x + card.width <= frame.x + frame.width);
});

test('workflows and the outbox have read-only pages', limit, async (t) => {
  const page = await open(t, `${links.shop}#/workflows`);
  await listed(page, 'booking: 3 instances under way');
  await page.getByRole('cell', { name: 'P-1' }).waitFor();
  await screenshot(page, 'workflows');
  await page.getByRole('link', { name: 'Printing' }).click();
  await page.getByRole('cell', { name: 'P-3' }).waitFor();

  await page.getByRole('link', { name: 'Outbox 1' }).click();

  await page.getByRole('cell', { name: 'no queue takes <b>it</b>' }).last().waitFor();
  assert.equal(await page.locator('main button').count(), 0);
});
