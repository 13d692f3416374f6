// The report of the clips, worst first.
import type { Figure, Quality } from 'billow';
import { button } from '../controls';
import { box, counted, element, note, titled } from '../dom';
import type { Child } from '../dom';
import { Report } from '../report';
import type { Workshop } from '../workshop';

const COLUMNS: readonly { quality: Quality; name: string; unit: string; scale: number }[] = [
  { quality: 'penetration', name: 'Depth', unit: 'cm', scale: 100 },
  { quality: 'stretch', name: 'Stretch', unit: '%', scale: 100 },
  { quality: 'jitter', name: 'Jitter', unit: 'mm', scale: 1000 },
];

const fails = ({ value, limit }: Figure) => value > limit;
const badness = (figures: Record<Quality, Figure>) =>
  Math.max(...Object.values(figures).map(({ value, limit }) => value / Math.max(limit, 1e-9)));

function run(shop: Workshop, clips: readonly number[]): void {
  const { project, host } = shop;
  if (!project.cooked) return;
  shop.report = new Report(project.cooked, shop.player.conditions, clips);
  void shop.report.run(project, () => host.refresh());
  host.refresh();
}

function row(shop: Workshop, clip: number, figures: Record<Quality, Figure>): HTMLElement {
  const name = shop.player.clips[clip]?.name ?? '';
  const cells = COLUMNS.map(({ quality, unit, scale }) => {
    const format = (value: number) => (scale * value).toFixed(1);
    const figure = figures[quality];
    return element('td', {}, button(format(figure.value), () => shop.visit(clip, figure), {
      className: fails(figure) ? 'failed' : '',
      ariaLabel: `${titled(quality)} in ${name}: ${format(figure.value)} ${unit}`,
      title: `Frame ${figure.frame}, at ${figure.time.toFixed(2)} s. The limit is ${format(figure.limit)} ${unit}.`,
    }));
  });
  const words = name.split(/(?<=[_|])/).flatMap((word) => [word, element('wbr')]);
  return element('tr', { className: clip === shop.player.clip ? 'playing' : '' }, element('td', {}, ...words), ...cells);
}

function results(shop: Workshop, report: Report): Child[] {
  const rows = [...report.clips].sort(([, a], [, b]) => badness(b) - badness(a));
  const failed = rows.filter(([, figures]) => Object.values(figures).some(fails)).length;
  const isStale = report.cooked !== shop.project.cooked || report.conditions.wind !== shop.player.conditions.wind ||
    report.conditions.trial !== shop.player.conditions.trial;
  const head = [{ name: 'Clip', unit: '' }, ...COLUMNS].map(({ name, unit }) => element('th', {}, name, box('unit', unit)));
  return [
    report.isRunning && element('progress', { max: report.wanted.length, value: report.done }),
    isStale && element('p', { className: 'note warning' }, 'The setup or the scene has changed since this check.'),
    rows.length > 0 && note(`${failed} of ${counted(rows.length, 'clip')} failed. Click a figure to see its worst frame.`),
    rows.length > 0 && element('table', {}, element('tr', {}, ...head), ...rows.map(([clip, figures]) => row(shop, clip, figures))),
  ];
}

export function checkPanel(shop: Workshop): Child[] {
  const { player, project, report } = shop;
  const disabled = !project.cooked || project.isCooking;
  const stop = () => {
    if (report) report.isRunning = false;
    shop.host.refresh();
  };
  const actions = report?.isRunning
    ? [button('Stop', stop)]
    : [
        button('Check this clip', () => run(shop, [player.clip]), { disabled }),
        button(`Check all ${player.clips.length}`, () => run(shop, [...player.clips.keys()]), { disabled, className: 'primary' }),
      ];
  return [
    box('row', ...actions),
    ...(report ? results(shop, report) : [note('Plays each clip, and measures how far the cloth sinks into the body, stretches and shakes.')]),
  ];
}
