"""What the functions of scripting languages do, by their names. The patterns are regular expressions."""

from agw_actors.guardian.review.rules import cloud, data, privilege, secrets
from agw_actors.guardian.review.rules.lists import names

BY_RULE = (
    (
        data.DROP,
        r"\.(?:drop_?(?:[aA]ll|[dD]atabase|[cC]ollection|[tT]ables?|[iI]ndexes)|flush(?:all|db|All|Db))$",
    ),
    (data.DROP, r"\.drop\(\)|\.(?:delete_?[mM]any|delete_all|destroy_all)$|^[A-Z]\w*\.truncate$"),
    (data.CHANGE, r"\.update_?[mM]any$|\.update_all$|^db\..*\.(?:remove|deleteOne)$|\.delete\(\)"),
    (
        cloud.DESTROY,
        r"\.(?:terminate_instances|delete_(?:bucket|objects?|stack|table|db_\w+|cluster|namespace\w*))$",
    ),
    (privilege.ROOT, r"\.set(?:e|re|res)?[ug]id$"),
    (privilege.ACCOUNTS, r"^db\.(?:createUser|dropUser|grantRolesToUser|changeUserPassword)$"),
    (secrets.PRINT, r"(?:^|\.)(?:dotenv_values|get_secret_value)$|^keyring\.get_password$"),
)
EVALUATING = r"eval|exec|builtins\.(?:eval|exec)|vm\.runIn\w+|Function|instance_eval"
LOADING = r"(?:pickle|marshal|dill)\.loads?|source|import|include|require|load"
EMPTYING = r"^(?:os|fs|File)\.truncate$|\.truncateSync$"
RUNNING = (
    r"^os\.(?:system|popen|exec\w*|spawn\w*|execute)$|^subprocess\.(?:run|call|check_\w+|Popen|get\w*output)$"
    r"|^(?:Kernel\.|IO\.|io\.|pty\.)?(?:system2?|exec|spawn|popen|shell_exec|passthru|qx|script)$"
    r"|(?:^|\.)(?:execSync|execFileSync|execFile|spawnSync)$|^(?:cp|child_process|)\.(?:exec|spawn)$"
)
DELETING_TREES = r"rmtree|removedirs|remove_tree|rm_rf?|remove_dir|remove_entry|rimraf|removeSync|emptyDir"
DELETING = (
    rf"(?:^|\.)(?:{DELETING_TREES}|unlink|unlinkSync|rmSync|rmdirSync|rm_f)$"
    r"|^(?:os|Deno|file)\.remove$|^File\.delete$|(?:^|fs|promises|File|FileUtils)\.rm$|^rm$"
)
TAKING_A_FUNCTION = (".forEach", ".map", ".method", "array_map", "call_user_func", "foreach")
COPYING = (
    r"^shutil\.(?:copy\w*|move)$|^os\.(?:rename|replace)$|(?:copyFile|cp|rename)Sync$|^FileUtils\.(?:cp|mv)"
)
REQUESTING = (
    r"^(?:requests|httpx|axios|https?)\.(?:get|post|put|patch|delete)$|(?:^|\.)(?:urlopen|urlretrieve|fetch)$"
)
PATH_METHODS = names("open unlink read_text read_bytes write_text write_bytes chmod")
READING = names(
    "read_text read_bytes readFile readFileSync readTextFile read readlines file_get_contents readfile"
)
WRITING = names("""
    write_text write_bytes writeFile writeFileSync appendFile appendFileSync writeTextFile file_put_contents
    """)
QUERYING = names("execute executescript executemany exec_driver_sql query sql raw")
PRINTING = names("print pprint log puts p pp echo say write var_dump print_r")
