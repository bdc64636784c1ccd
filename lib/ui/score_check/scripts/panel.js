// Shows HTML that has pictures, which st.html would strip. The server has escaped every word in it.
// With `steps` it is the threshold's slider: each step comes ready-made, so a drag does not wait for the server.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function slider(root, data, choose) {
  if (!root.firstChild) {
    root.append(make("label", {}, make("b"), make("input", { type: "range" })), make("div"));
    root.className = "tr-ward";
  }
  const [rule, input] = root.firstChild.children;
  const show = step => {
    rule.textContent = step.rule;
    input.setAttribute("aria-valuetext", step.value);
    root.lastChild.innerHTML = step.html;
  };
  // An answer to an earlier move must not pull the slider from under the reader's finger.
  const isBehind = root.dataset.chosen && root.dataset.chosen !== data.steps[data.at].value;
  const held = data.steps.findIndex(step => step.value === root.dataset.chosen);
  const at = isBehind && held >= 0 && root.contains(document.activeElement) ? held : data.at;
  input.max = data.steps.length - 1;
  input.value = at;
  input.hidden = data.steps.length < 2;
  show(data.steps[at]);
  input.oninput = () => {
    root.dataset.chosen = data.steps[input.value].value;
    show(data.steps[input.value]);
  };
  input.onchange = () => choose(data.steps[input.value].value);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("[data-panel]") ?? parentElement.appendChild(make("div"));
  root.dataset.panel = "";
  if (data.steps) slider(root, data, value => setTriggerValue("chosen", value));
  else if (root.shown !== data.html) root.innerHTML = root.shown = data.html;
}
