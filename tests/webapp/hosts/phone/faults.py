"""Scripts that make a phone's browser misbehave."""

HOLD_PYTHON = """
const { postMessage } = Worker.prototype, held = [];
Worker.prototype.postMessage = function (...args) { held.push(() => postMessage.apply(this, args)); };
window.start = () => { Worker.prototype.postMessage = postMessage; held.forEach((send) => send()); };
"""
"""For a page: its workers hear nothing until `start()`."""

STALL = """() => {
    const { put } = IDBObjectStore.prototype, channel = new BroadcastChannel("test");
    IDBObjectStore.prototype.put = function (...args) {
        const busy = () => (this.get("head").onsuccess = busy), request = put.apply(this, args);
        if (this.name === "head") request.onsuccess = () => channel.postMessage("stalled", busy());
        return request;
    };
}"""
"""For the app's worker: its next change stops with all of it sent to the browser, and the transaction still open."""


def app_worker(phone):
    running = (worker for worker in phone.page.workers if "app-worker" in worker.url)
    return next(running, None) or phone.page.wait_for_event("worker", lambda worker: "app-worker" in worker.url)
