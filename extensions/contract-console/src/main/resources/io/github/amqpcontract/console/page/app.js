// The frame around every view: navigation, the broker's state, and the progress of changes.
import { Fragment, h, render } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useActions } from './actions.js';
import { href, useAddress } from './address.js';
import { useAnswer } from './api.js';
import { CatalogueView } from './catalogue.js';
import { DriftList } from './drift.js';
import { compact } from './format.js';
import { OneLetter } from './letter.js';
import { LetterList } from './letters.js';
import { MapView } from './map.js';
import { Badge, Empty, Loading, Notice } from './widgets.js';

/** @type {Map<string, { title: string, tab: string, component: import('preact').FunctionComponent<ViewProps> }>} */
const VIEWS = new Map([
  ['map', { title: 'Map', tab: 'map', component: MapView }],
  ['messages', { title: 'Messages', tab: 'messages', component: CatalogueView }],
  ['letters', { title: 'Dead letters', tab: 'letters', component: LetterList }],
  ['letter', { title: 'Dead letter', tab: 'letters', component: OneLetter }],
  ['drift', { title: 'Drift', tab: 'drift', component: DriftList }],
]);

function switchTheme() {
  const root = document.documentElement;
  const now = root.dataset.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
  root.dataset.theme = now === 'dark' ? 'light' : 'dark';
  localStorage.setItem('theme', root.dataset.theme);
}

/** @param {{ contract?: ContractView, state?: StateView, down: boolean, tab?: string }} props */
function Header({ contract, state, down, tab }) {
  /** @type {(view: string, label: string, total?: number) => Children} */
  const link = (view, label, total = 0) =>
    h(
      'a',
      { href: href(view), 'aria-current': tab === view ? 'page' : undefined },
      label,
      total > 0 && h(Badge, { tone: 'warn' }, compact(total)),
    );
  const [tone, status] = down
    ? ['bad', 'Offline']
    : state?.broker.connecting === false
      ? ['good', 'Live']
      : ['', 'Connecting'];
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
      state?.drift && link('drift', 'Drift', state.drift.findings.length),
    ),
    h(
      'div',
      { class: 'status' },
      contract?.readOnly && h(Badge, null, 'Read-only'),
      h('span', { class: `light ${tone}` }, status),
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
  const { act, progress } = useActions();
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = VIEWS.get(view);
  const lastView = useRef(view);
  useEffect(() => {
    document.title = `${shown?.title ?? 'Not found'} · ${contract.data?.name ?? 'amqp-contract'}`;
    if (lastView.current !== view) {
      scrollTo(0, 0);
      if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
    }
    lastView.current = view;
  }, [view, contract.data]);

  const brokerProblem = state.data?.broker.problem;
  const problem =
    state.error ??
    contract.error ??
    (brokerProblem && [
      h('strong', null, 'The broker cannot be reached.'),
      ` These are the last figures seen. ${brokerProblem}`,
    ]);
  const content = !shown
    ? h(Empty, { title: 'There is no such view' }, h('a', { href: href('map') }, 'Go to the map'))
    : contract.data
      ? h(shown.component, { contract: contract.data, state: state.data, query, act })
      : !contract.error && h(Loading, null);
  return h(
    Fragment,
    null,
    h(Header, { contract: contract.data, state: state.data, down: Boolean(problem), tab: shown?.tab }),
    h(
      'main',
      { ref: main, tabIndex: -1, class: problem ? 'stale' : '' },
      problem && h(Notice, { tone: 'bad' }, h('span', null, problem)),
      content,
    ),
    progress,
  );
}

const theme = localStorage.getItem('theme');
if (theme) document.documentElement.dataset.theme = theme;
render(h(App, null), document.body);
