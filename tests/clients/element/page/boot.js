// Starts Element's interface, as the element-web package would. Desktop notifications are kept in `notifications`.

import "matrix-js-sdk/src/browser-index";

import BasePlatform from "matrix-react-sdk/src/BasePlatform";
import { setLanguage } from "matrix-react-sdk/src/languageHandler";
import PlatformPeg from "matrix-react-sdk/src/PlatformPeg";
import SdkConfig from "matrix-react-sdk/src/SdkConfig";
import { setTheme } from "matrix-react-sdk/src/theme";
import React from "react";
import ReactDOM from "react-dom";

window.notifications = [];

class Platform extends BasePlatform {
  getConfig = async () => (await fetch("config.json")).json();
  getDefaultDeviceDisplayName = () => "Element";
  getHumanReadableName = () => "Web Platform";
  getAppVersion = async () => "test";
  requestNotificationPermission = async () => "granted";
  supportsNotifications = () => true;
  maySendNotifications = () => true;
  reload = () => location.reload();

  displayNotification(title, text) {
    window.notifications.push(text);
    return { close() {} };
  }
}

const wantedScreen = () => decodeURIComponent(location.hash.replace(/^#\//, ""));

async function start() {
  const platform = new Platform();
  PlatformPeg.set(platform);
  SdkConfig.put(await platform.getConfig());
  await setLanguage(["en"]);
  await setTheme();
  // Its modules read the configuration as they load.
  const { default: MatrixChat } = await import("matrix-react-sdk/src/components/structures/MatrixChat");
  let shownScreen = "";
  addEventListener("hashchange", () => wantedScreen() !== shownScreen && window.matrixChat.showScreen(wantedScreen(), {}));
  const chat = React.createElement(MatrixChat, {
    config: SdkConfig.get(),
    realQueryParams: {},
    startingFragmentQueryParams: {},
    initialScreenAfterLogin: { screen: wantedScreen(), params: {} },
    defaultDeviceDisplayName: "Element",
    enableGuest: false,
    onTokenLoginCompleted() {},
    onNewScreen(screen) {
      shownScreen = screen;
      location.assign(`#/${screen}`);
    },
  });
  window.matrixChat = ReactDOM.render(chat, document.getElementById("matrixchat"));
}

start();
