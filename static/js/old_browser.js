// Tells a browser that is too old. It is written in ES5, which such a browser can still read.
(function () {
  // Of all that the pages need, these two came last: the first to Firefox, the second to Chrome and Safari.
  if (window.Intl && window.Intl.Segmenter && window.CSS && CSS.supports("color", "light-dark(red, red)")) return;
  var notice = document.createElement("p");
  notice.className = "notice error";
  notice.setAttribute("role", "alert");
  notice.textContent = "This browser is too old for Accordant, which needs Firefox 125, Safari 17.5, Chrome 123 or Edge 123, or a later version.";
  document.body.insertBefore(notice, document.body.firstChild);
})();
