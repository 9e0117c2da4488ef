"""Destroying what databases, queues and volumes hold."""

from agw_actors.guardian.review.verdict import Rule, Text

_BACK_UP = Text(
    "Take a backup first, and check which database this is.", "请先备份，并确认连接的是哪个数据库。"
)

DROP = Rule(
    "data.drop",
    "high",
    Text(
        "Drops, empties or overwrites a database, table, index or queue.",
        "会删除、清空或覆盖数据库、表、索引或队列。",
    ),
    _BACK_UP,
    """
    dropdb|dropuser|pg_dropcluster|pg_resetwal
    pg_restore -c|--clean
    mysqladmin ... drop|shutdown
    mongorestore --drop
    redis-cli flushall|flushdb|shutdown|swapdb|replicaof|slaveof
    redis-cli cluster reset|flushslots
    etcdctl del|rm|rmdir|compact|compaction
    etcdctl member remove
    consul kv delete
    kafka-topics|kafka-topics.sh|kafka-consumer-groups|kafka-consumer-groups.sh --delete|--execute
    kafka-delete-records|kafka-delete-records.sh
    rabbitmqctl reset|force_reset|purge_queue|delete_*|stop*
    rabbitmqadmin delete|purge
    celery ... purge
    rq empty
    postsuper -d
    ldapdelete !-n
    nodetool clearsnapshot|decommission|removenode|assassinate|truncatehints
    bq rm|truncate
    cbt deletetable|deleteallrows|deleteinstance
    wp db reset|drop|clean|import
    wp site empty
    drush sql-drop|sql:drop
    hdfs|hadoop dfs|fs -rm|-rmr|-expunge
    dvc gc
    hdfs namenode -format
    """,
)
RESET = Rule(
    "data.reset",
    "high",
    Text(
        "Resets a database or takes migrations back, which drops data.",
        "会重置数据库或回滚迁移，数据会丢失。",
    ),
    _BACK_UP,
    """
    manage.py flush|reset_db|reset_schema
    manage.py migrate * zero
    rails|rake ... db:drop*|db:reset*|db:purge*|db:truncate_all|db:rollback*|db:schema:load|db:setup
    rails|rake ... db:migrate:reset|db:migrate:down|db:migrate:redo|db:structure:load|db:seed:replant
    artisan migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe
    console doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load|d:d:d
    mix ... ecto.drop|ecto.reset|ecto.rollback
    prisma migrate reset
    prisma db push --force-reset|--accept-data-loss
    alembic downgrade !--sql
    flask db downgrade
    sequelize|sequelize-cli db:drop|db:migrate:undo*|db:seed:undo*
    typeorm|typeorm-ts-node-commonjs|mikro-orm schema:drop|schema:fresh|migration:revert|migration:fresh
    knex migrate:rollback|migrate:down
    drizzle-kit drop
    drizzle-kit push --force
    flyway clean|undo
    gradle|mvn ... flywayclean|flywayundo|flyway:clean|flyway:undo|liquibase:dropall|liquibase:rollback
    rails|rake ... db:migrate ... version=0
    liquibase drop-all|dropall|rollback*
    goose|dbmate|migrate ... down|down-to|reset|drop|rollback
    diesel|sqlx database|db reset|drop
    diesel|sqlx migration|migrate revert|redo
    atlas schema clean
    supabase db reset
    dotnet ef database drop
    dotnet ef database update 0
    dbt run|build --full-refresh
    airflow db reset|clean
    """,
)
CHANGE = Rule(
    "data.change",
    "medium",
    Text(
        "Deletes or rewrites stored records, or migrates a live database.",
        "会删除或改写已有记录，或迁移线上数据库。",
    ),
    Text(
        "Select the same records first, and work in a transaction.",
        "请先查询同样的记录确认，并在事务中执行。",
    ),
    """
    redis-cli del|unlink|hdel|xtrim|ltrim|zremrangeby*|eval|evalsha|debug
    redis-cli config set|rewrite
    prisma migrate deploy
    supabase db push
    artisan migrate|db:seed --force
    """,
)
VOLUMES = Rule(
    "data.volumes",
    "high",
    Text(
        "Deletes containers, images or volumes, with the data in them.",
        "会删除容器、镜像或数据卷及其中的数据。",
    ),
    Text(
        "`docker compose down` and `docker stop NAME` keep the data.",
        "`docker compose down` 和 `docker stop 名字` 会保留数据。",
    ),
    """
    docker volume rm|remove|prune
    docker system prune|reset
    docker container|network|pod prune
    docker network rm|remove
    docker image prune -a|--all
    docker rm|rmi -f|--force|-v|--volumes|-a|--all
    docker container|image rm|remove -f|--force|-v|--volumes
    docker compose down|rm -v|--volumes|--rmi
    docker-compose down|rm -v|--volumes|--rmi
    docker machine rm|reset
    crictl rm|rmi|rmp
    """,
)
