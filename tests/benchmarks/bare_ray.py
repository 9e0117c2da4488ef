"""Ray and Serve, started as AGW starts them, with nothing inside: `bare_ray SCRATCH_FOLDER ACTORS`.

It is a program of its own, so that its time and memory include none of the benchmark's imports.
"""

import signal
import sys
from pathlib import Path

from agw_actors.runtime.cluster import start_ray
from agw_actors.settings.home import Home


class Empty:
    async def ping(self) -> None:
        pass


def main(scratch: Path, actor_count: int) -> None:
    home = Home.at(Path.home())
    home.create()
    start_ray(home, scratch, None, dashboard=True)

    import ray
    from ray import serve

    actor_class = ray.remote(num_cpus=0, enable_task_events=False)(Empty)
    actors = [actor_class.remote() for _ in range(actor_count)]
    serve.start(proxy_location="Disabled")
    serve.run(serve.deployment(ray_actor_options={"num_cpus": 0})(Empty).bind(), route_prefix=None)
    ray.get([actor.ping.remote() for actor in actors])
    print("Bare Ray is ready", flush=True)
    signal.pause()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
