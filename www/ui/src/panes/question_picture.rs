//! For each question, the picture of its answer in miniature.

use allocsim_model::examples::ExampleTopic;
use yew::prelude::*;

/// Each is a list of classes, with the outline that they paint, on a canvas of 56 by 40.
fn shapes(topic: ExampleTopic) -> &'static [(&'static str, &'static str)] {
    match topic {
        ExampleTopic::Cluster => &[
            ("mark c0", "M4 5h47v8H4z"),
            ("mark c1", "M4 16h22v8H4z"),
            ("mark c2", "M4 27h9v8H4z"),
            ("outline", "M3.5 2v36"),
        ],
        ExampleTopic::Server => &[
            ("outline", "M2.5 4.5h29v31h-29zM35.5 4.5h18v31h-18zM19.5 22.5h8v8h-8zM40.5 22.5h8v8h-8z"),
            ("mark c0", "M6 9h9v9H6zM19 9h9v9h-9zM40 9h9v9h-9z"),
            ("mark c1", "M6 22h9v9H6z"),
        ],
        ExampleTopic::Marks => &[
            ("mark c0", "M3 7h11v11H3zM16 7h11v11H16zM3 22h11v11H3z"),
            ("mark c1", "M29 7h11v11H29zM42 7h11v11H42zM16 22h11v11H16z"),
            ("outline", "M29.5 22.5h10v10h-10zM42.5 22.5h10v10h-10zM32 25l5 5m0-5-5 5M45 25l5 5m0-5-5 5"),
        ],
        ExampleTopic::Buffer => &[
            ("mark c2 faint", "M3 36V24h12v-4h7v-6h7V8h7V5h17v31z"),
            ("mark c0", "M3 36v-5h10l9-9 8-6 9-3h14v23z"),
            ("outline", "M2.5 3v33.5H54"),
        ],
        ExampleTopic::Rules => &[
            ("mark c0", "M3 3h14v10H3zM14 26h16v3H14z"),
            ("mark c2", "M21 3h14v10H21zM14 31h22v3H14z"),
            ("mark c1", "M39 3h14v10H39zM32 26h10v3H32z"),
            ("outline", "M10.5 22.5h35v15h-35zM10 14l8 8M28 14v8M46 14l-8 8"),
        ],
        ExampleTopic::Fit => &[
            ("outline", "M2.5 4.5h15v31h-15zM20.5 4.5h15v31h-15z"),
            ("mark c0", "M6 9h8v8H6zM24 9h8v8h-8z"),
            ("mark c2", "M6 22h8v8H6zM24 22h8v8h-8z"),
            ("outline lost", "M38.5 4.5h15v31h-15zM42 16l8 8m0-8-8 8"),
        ],
        ExampleTopic::Upgrade => &[
            ("outline lost", "M2.5 10.5h15v25h-15z"),
            ("outline", "M20.5 10.5h15v25h-15zM38.5 10.5h15v25h-15zM10 8q9-9 18 0m-4-1 4 1v-4"),
            ("mark c0", "M24 14h8v8h-8zM42 14h8v8h-8z"),
            ("mark c0 faint", "M6 14h8v8H6z"),
            ("mark c1", "M6 25h8v8H6zM42 25h8v8h-8z"),
        ],
    }
}

pub fn picture(topic: ExampleTopic) -> Html {
    html! {
        <svg class="miniature" viewBox="0 0 56 40" aria-hidden="true">
            for &(class, outline) in shapes(topic) {
                <path {class} d={outline} />
            }
        </svg>
    }
}
