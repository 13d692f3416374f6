// Notices over the viewport. News fades, and a failure stays until it is dismissed or outdated.
import { box, byId, element } from './dom';

const NEWS_MILLISECONDS = 6000;

export function reasonOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}

/** A topic has one notice at a time. */
function post(topic: string, role: 'alert' | 'log', text: string): HTMLElement {
  withdraw(topic);
  const dismiss = element('button', { className: 'quiet', ariaLabel: 'Dismiss', onclick: () => withdraw(topic) }, '×');
  const notice = Object.assign(box('message', element('span', {}, text), dismiss), { id: `about-${topic}`, role });
  byId('messages').append(notice);
  return notice;
}

export function withdraw(topic: string): void {
  document.getElementById(`about-${topic}`)?.remove();
}

export function announce(text: string): void {
  const notice = post('news', 'log', text);
  setTimeout(() => notice.remove(), NEWS_MILLISECONDS);
}

export function complain(topic: string, text: string): void {
  post(topic, 'alert', text);
}
