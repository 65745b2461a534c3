// The browser's half of the test host: the official AppBridge, around one sandboxed frame.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

window.showView = async ({ url, args, result, hostContext }) => {
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; border: 0";
  document.body.style.margin = "0";
  document.body.append(frame);

  const capabilities = { serverTools: {}, openLinks: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: "test host", version: "1" }, capabilities, { hostContext });
  let isFullscreen = false;
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onopenlink = ({ url }) => window.record("links", url);
  bridge.onupdatemodelcontext = ({ content }) => window.record("toldModel", content[0].text);
  bridge.onrequestdisplaymode = async ({ mode }) => {
    isFullscreen = mode === "fullscreen";
    frame.style.height = "100vh";
    return { mode };
  };
  bridge.onsizechange = ({ height }) => {
    if (!isFullscreen) frame.style.height = `${height}px`;
  };
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: args });
    await bridge.sendToolResult(result);
  };
  window.changeContext = (change) => bridge.sendHostContextChange(change);
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = url;
};
