// The frame around every view: navigation, the broker's state, and the progress of changes.
import { Fragment, h, render } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { useActions } from './actions.js';
import { href, useAddress } from './address.js';
import { useAnswer } from './api.js';
import { CatalogueView } from './catalogue.js';
import { DriftList } from './drift.js';
import { compact } from './format.js';
import { keepFocus, pressOnce } from './input.js';
import { OneLetter } from './letter.js';
import { LetterList } from './letters.js';
import { MapView } from './map.js';
import { OutboxPage } from './outbox.js';
import { Badge, Empty, Loading, Notice } from './widgets.js';
import { WorkflowsPage } from './workflows.js';

/** @type {Map<string, { title: string, tab: string, component: import('preact').FunctionComponent<ViewProps> }>} */
const VIEWS = new Map([
  ['map', { title: 'Map', tab: 'map', component: MapView }],
  ['messages', { title: 'Messages', tab: 'messages', component: CatalogueView }],
  ['letters', { title: 'Dead letters', tab: 'letters', component: LetterList }],
  ['letter', { title: 'Dead letter', tab: 'letters', component: OneLetter }],
  ['workflows', { title: 'Workflows', tab: 'workflows', component: WorkflowsPage }],
  ['outbox', { title: 'Outbox', tab: 'outbox', component: OutboxPage }],
  ['drift', { title: 'Drift', tab: 'drift', component: DriftList }],
]);

function switchTheme() {
  const root = document.documentElement;
  const now = root.dataset.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
  root.dataset.theme = now === 'dark' ? 'light' : 'dark';
  localStorage.setItem('theme', root.dataset.theme);
}

/**
 * @param {BrokerView | undefined} broker
 * @param {boolean} down
 * @returns {[string, string]} the light's tone and its word
 */
function light(broker, down) {
  if (down) return ['bad', 'Offline'];
  if (!broker || broker.connecting) return ['', 'Connecting'];
  if (broker.alarm.value?.reason) return ['bad', 'Blocked'];
  return broker.alarm.value ? ['good', 'Live'] : ['', broker.alarm.problem ? 'Alarms unknown' : 'Connecting'];
}

/** @param {{ contract?: ContractView, state?: StateView, outbox?: Look<OutboxView>, down: boolean, tab?: string }} props */
function Header({ contract, state, outbox, down, tab }) {
  /** @type {(view: string, label: string, total?: number | null) => Children} with null for a total that is unknown */
  const link = (view, label, total = 0) =>
    h(
      'a',
      { href: href(view), 'aria-current': tab === view ? 'page' : undefined },
      label,
      total !== 0 && h(Badge, { tone: 'warn' }, total === null ? '?' : compact(total)),
    );
  const [tone, status] = light(state?.broker, down);
  return h(
    'header',
    null,
    h('div', { class: 'brand' }, h('img', { src: 'icon.svg', alt: '' }), h('strong', null, contract?.name)),
    h(
      'nav',
      { 'aria-label': 'Views' },
      link('map', 'Map'),
      link('messages', 'Messages'),
      link('letters', 'Dead letters', state?.broker.deadLetters),
      contract?.hasDatabase && [
        link('workflows', 'Workflows'),
        link('outbox', 'Outbox', outbox?.problem ? null : outbox?.value?.parked),
      ],
      state?.drift && link('drift', 'Drift', state.drift.problem ? null : state.drift.value?.length),
    ),
    h(
      'div',
      { class: 'status' },
      contract?.readOnly && h(Badge, null, 'Read-only'),
      h('span', { class: `light ${tone}`, title: state?.broker.alarm.problem ?? undefined }, status),
      h('button', {
        type: 'button',
        class: 'theme',
        'aria-label': 'Switch between light and dark',
        onClick: switchTheme,
      }),
    ),
  );
}

function App() {
  const { view, query } = useAddress();
  /** @type {import('./api.js').Answer<ContractView>} */
  const contract = useAnswer('contract');
  /** @type {import('./api.js').Answer<StateView>} */
  const state = useAnswer('state', () => 1000);
  /** @type {import('./api.js').Answer<Look<OutboxView>>} */
  const { data: outbox } = useAnswer(contract.data?.hasDatabase ? 'outbox' : null, () => 1000);
  /** @type {import('./api.js').Answer<Look<ServicesView>>} */
  const { data: services } = useAnswer(contract.data?.hasServices ? 'services' : null, (last) =>
    last?.value ? 5000 : 500,
  );
  const { act, recent, progress } = useActions();
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = VIEWS.get(view);
  const lastView = useRef(view);
  useEffect(() => {
    document.title = `${shown?.title ?? 'Not found'} · ${contract.data?.name ?? 'amqp-contract'}`;
  }, [view, contract.data]);
  useLayoutEffect(() => {
    if (lastView.current !== view) {
      scrollTo(0, 0);
      if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
    }
    lastView.current = view;
  }, [view]);

  const brokerProblem = state.data?.broker.problem;
  const problem =
    state.error ??
    contract.error ??
    (brokerProblem && [
      h('strong', null, 'The broker cannot be reached.'),
      Object.values(state.data?.broker.queues ?? {}).some(({ known }) => known) && ' These are the last figures seen.',
      ` ${brokerProblem}`,
    ]);
  const alarm = !problem && state.data?.broker.alarm.value?.reason;
  const down = Boolean(problem);
  const content = !shown
    ? h(Empty, { title: 'There is no such view' }, h('a', { href: href('map') }, 'Go to the map'))
    : contract.data
      ? h(shown.component, {
          contract: contract.data,
          state: state.data,
          down,
          outbox,
          services,
          query,
          act,
          actions: recent,
        })
      : !contract.error && h(Loading, null);
  return h(
    Fragment,
    null,
    h(Header, { contract: contract.data, state: state.data, outbox, down, tab: shown?.tab }),
    h(
      'main',
      { ref: main, tabIndex: -1, class: problem ? 'stale' : '' },
      problem && h(Notice, { tone: 'bad' }, h('span', null, problem)),
      alarm &&
        h(
          Notice,
          { tone: 'bad' },
          h('strong', null, `The broker blocks all publishers: it is ${alarm}.`),
          ' Until that ends, nothing is sent or retried, and dead letters cannot be read or replayed.',
        ),
      content,
    ),
    progress,
  );
}

const theme = localStorage.getItem('theme');
if (theme) document.documentElement.dataset.theme = theme;
history.scrollRestoration = 'manual';
pressOnce();
keepFocus();
render(h(App, null), document.body);
