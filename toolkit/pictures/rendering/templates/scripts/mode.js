// One problem's page shows its answers, or its game. The address says which, so a link can too.
{
  let game = null; // made when play begins, since a large one takes a moment

  function enterMode() {
    const plays = location.hash === "#game";
    byId("mode").hidden = !data.game && !plays;
    byId("mode").textContent = plays ? "Show the solutions" : "Play it yourself";
    byId("shade").checked = false;
    usePicture(plays);
    if (!plays) return;
    if (!data.game) return fill(byId("game-status"), ["This page has no game."]);
    game ??= makeGame(data.game.id);
    game.show();
  }

  document.body.classList.toggle("no-game", !data.game);
  byId("mode").hidden = !data.game;
  byId("mode").onclick = () => (location.hash = isPlaying() ? "" : "game");
  addEventListener("hashchange", enterMode);
  if (location.hash === "#game") enterMode();
}
