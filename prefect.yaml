# The one definition of the deployments. `roundtable up` and `prefect deploy --all` both register it.
name: roundtable

# Workers import the flows from the installed package, so there is nothing to fetch.
pull: []

deployments:
  - name: job
    description: Holds one roundtable. Started by the Roundtable API, which makes the job first.
    entrypoint: flows.roundtable.job
    work_pool:
      name: roundtable

  - name: start
    description: Makes a job from an intent and holds it. For the Prefect UI, its CLI and schedules.
    entrypoint: flows.roundtable.start
    work_pool:
      name: roundtable

  - name: run
    description: Makes one short model call for the web app, an intake or a test. Started by the Roundtable API.
    entrypoint: flows.errand.run
    work_pool:
      name: roundtable

  - name: run
    description: Routes, answers and checks one question. Started by the threads API.
    entrypoint: flows.question.run
    work_pool:
      name: roundtable

  - name: daily
    description: Removes jobs that ended more than ROUNDTABLE_RETENTION_DAYS ago.
    entrypoint: flows.cleanup.daily
    schedules:
      - cron: "17 3 * * *"
    work_pool:
      name: roundtable
