use std::ops::Range;

use lanelab_message::message;
use yew::prelude::*;

use super::Icon;
use crate::language::use_say;

/// The part of a long list that is on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    first: u64,
    size: u64,
    total: u64,
}

impl Page {
    /// The page of `size` items that holds `item`, or the last one.
    pub fn holding(item: u64, size: u64, total: u64) -> Self {
        let size = size.max(1);
        Self { first: item.min(total.saturating_sub(1)) / size * size, size, total }
    }

    pub fn items(self) -> Range<u64> {
        self.first..self.total.min(self.first.saturating_add(self.size))
    }
}

#[derive(PartialEq, Properties)]
pub struct PagerProps {
    pub page: Page,
    /// Asks for the page that holds an item.
    pub onmove: Callback<u64>,
}

#[component]
pub fn Pager(PagerProps { page, onmove }: &PagerProps) -> Html {
    let say = use_say();
    if page.total <= page.size {
        return Html::default();
    }
    let Range { start, end } = page.items();
    let previous = start.saturating_sub(1);
    html! {
        <div class="pager">
            <span>{say(message!("page-range", first = start, last = end - 1, total = page.total))}</span>
            <button class="quiet" aria-label={say(message!("page-earlier"))} disabled={start == 0}
                onclick={onmove.reform(move |_| previous)}>{Icon::Left.view()}</button>
            <button class="quiet" aria-label={say(message!("page-later"))} disabled={end == page.total}
                onclick={onmove.reform(move |_| end)}>{Icon::Right.view()}</button>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::Page;

    #[test]
    fn a_page_never_runs_past_the_list() {
        assert_eq!(Page::holding(37, 16, 40).items(), 32..40);
        assert_eq!(Page::holding(u64::MAX, 16, 40).items(), 32..40);
        assert_eq!(Page::holding(3, 16, 0).items(), 0..0);
    }
}
