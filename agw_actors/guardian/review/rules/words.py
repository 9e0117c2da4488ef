"""What the words in a subcommand, or in the name of a script or task, say about it."""

from agw_actors.guardian.review.rules.lists import names

READING = names(
    """
    list ls get describe show status logs log view info help version whoami preview plan diff synth validate
    lint check test build search find query scan lookup tail top history inspect explain dev local serve init
    doctor wait head cat du stat filter estimate simulate emulators template completion docs generate gen
    typegen types read output render select receive download decode detect assume
    """
)
MAKING = names("g new make create add revision vendor")  # As in `rails g migration drop-users`.
DESTROYING = names("""
    delete deleteall destroy drop dropall purge wipe terminate nuke erase truncate teardown deprovision flush
    flushall obliterate expunge decommission
    """)
PUBLISHING = names("deploy redeploy publish unpublish push upload release distribute")
MIGRATING = names("migrate upgrade seed loaddata")
PRODUCTION = names("prod production")

# On a person's own machine these are everyday words, so they count only for a service.
REMOVING = names(
    """
    rm rb del remove uninstall down stop kill reset deregister revoke disable detach deallocate prune cancel
    suspend unset deletion shutdown poweroff drain seal disassociate undeploy close
    """
)
CHANGING = names(
    """
    create update put set add apply up modify attach associate authorize run start restart reboot scale resize
    restore rollback promote sync invoke send submit import patch replace enable rotate launch install upgrade
    write execute exec register change bootstrap failover swap migrate on off edit grant assign reconcile
    alias move mv mirror ssh scp
    """
)

# These are for the names of scripts and tasks.
PUBLISHING_TASKS = PUBLISHING | names("undeploy ship promote rollout")
DESTROYING_TASKS = names("destroy nuke wipe purge drop teardown truncate erase obliterate")
CLEARING = names("reset delete flush clear rollback remove")  # They destroy beside one of the next.
DATA = PRODUCTION | names("db database data all users tables schema cluster bucket backups infra")
BUILDING = names("build assemble bundle compile package install")  # Beside these, a release is a build.
HARMLESS = names(
    """
    test tests spec check lint dry dryrun preview validate verify plan status notes local list diff show help
    cache css pre os
    """
)
