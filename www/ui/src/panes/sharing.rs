//! Sharing, embedding and exporting.

use allocsim::workbench::scrub::ScrubScope;
use allocsim_model::protocol::Link;
use allocsim_model::{Action, View, export};
use yew::prelude::*;

use super::contents::{Contents, ExtentChoice};
use crate::context::{Page, use_link_request, use_page};
use crate::runtime::{Runtime, tab};
use crate::widgets::{Button, Snippet, prose};

/// What is on the screen, ready to be passed on.
#[derive(Clone, Properties, PartialEq)]
pub struct Shareable {
    /// None while it is being made.
    pub link: Option<Link>,
    pub extent: ScrubScope,
    pub warning: Option<String>,
    pub view: Option<View>,
    pub entry: Option<String>,
    pub scenario: Option<String>,
}

impl Shareable {
    /// The choice of what to send, the `ways` to send it, and what that holds.
    fn outgoing(&self, ways: impl FnOnce(Option<&str>) -> Html) -> Html {
        html! {
            <>
                <ExtentChoice extent={self.extent} />
                <div class="outgoing">
                    if let Some(link) = &self.link {
                        <div class="ways">
                            {ways(link.fragment.as_deref())}
                            if let Some(warning) = &self.warning {
                                <p class="warning">{prose(warning)}</p>
                            }
                        </div>
                        <Contents preview={link.preview.clone()} left_out={link.left_out.clone()} />
                    } else {
                        <p class="note">{"One moment…"}</p>
                    }
                </div>
            </>
        }
    }
}

fn download(extent: ScrubScope) -> Html {
    html! { <Button does={Action::DownloadSharedFile(extent)}>{"Download as a file"}</Button> }
}

#[component]
pub fn SharePanel(shared: &Shareable) -> Html {
    use_link_request();
    let address = tab::address();
    shared.outgoing(|fragment| {
        html! {
            <>
                if !address.starts_with("http") {
                    <h3>{"As a file"}</h3>
                    <p>{"This page runs from your disk, so a link would open for nobody else. Send a file instead."}</p>
                } else if let Some(fragment) = fragment {
                    <h3>{"As a link"}</h3>
                    <Snippet label="the link" text={format!("{address}#{fragment}")} />
                    <p class="note">
                        {"The link itself holds the manifests, the Scenario, the view and any baseline. No server \
                            sees them."}
                    </p>
                } else {
                    <h3>{"As a file"}</h3>
                    <p>{"This is too much for a link. Send it as a file, which opens here just the same."}</p>
                }
                {download(shared.extent)}
            </>
        }
    })
}

#[component]
pub fn EmbedPanel(shared: &Shareable) -> Html {
    use_link_request();
    let host = use_page().host;
    let script = host.url("embed.js");
    if script.is_empty() {
        return html! {
            <p>
                {"An embed loads its code from a site, and this copy is a single file. Use the Embed \
                    button on a hosted copy."}
            </p>
        };
    }
    let view = shared.view.filter(|&view| view != View::Compare).map(View::name);
    let attributes = [("view", view), ("entry", shared.entry.as_deref()), ("scenario", shared.scenario.as_deref())];
    let element = |fragment: Option<&str>| export::element_snippet(&script, fragment, &attributes);
    shared.outgoing(|fragment| html! {
        <>
            <h3>{"With one script tag"}</h3>
            <Snippet label="the element snippet" text={element(fragment)} />
            if let Some(fragment) = fragment {
                <h3>{"For a site that allows no scripts"}</h3>
                <Snippet label="the iframe snippet" text={export::frame_snippet(&host.url("embed.html"), fragment)} />
            } else {
                <p>{"This is too much to put inline. Save it as a file beside your page."}</p>
                {download(shared.extent)}
            }
        </>
    })
}

fn markdown(runtime: &Runtime) -> String {
    let model = runtime.model();
    export::markdown(&model.answers, model.comparison().as_deref()).unwrap_or_default()
}

#[component]
pub fn ExportPanel(shared: &Shareable) -> Html {
    let page = use_page();
    let on = |export: fn(&Page)| {
        let page = page.clone();
        Callback::from(move |()| export(&page))
    };
    html! {
        <>
            <p class="note">{"The Markdown is made for a pull request. Each chart has its own SVG button."}</p>
            <div class="row actions">
                <Button does={on(|page| page.runtime.copy(&page.host, &markdown(&page.runtime)))}>
                    {"Copy as Markdown"}
                </Button>
                <Button does={on(|page| page.host.download("allocsim-report.md", &markdown(&page.runtime)))}>
                    {"Download Markdown"}
                </Button>
                <Button does={on(|page| page.host.download_report())}>{"Download the Report as JSON"}</Button>
            </div>
            if shared.warning.is_some() {
                <p class="warning">
                    {"The YAML is broken. Each export says so, and the JSON leaves the broken document out."}
                </p>
            }
        </>
    }
}
