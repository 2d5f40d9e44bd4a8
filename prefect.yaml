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
