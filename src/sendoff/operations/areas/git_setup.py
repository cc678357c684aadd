"""What only a person does with a repository: start it, and look after its branches and its remote."""

from collections.abc import Callable

from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.versions import Branch, Standing
from sendoff.model.wording import counted
from sendoff.operations.arguments import Arguments, NewName
from sendoff.operations.definition import Context, Effect, operation
from sendoff.operations.git_access import Access, git_for
from sendoff.versioning import branches, remotes
from sendoff.versioning.driver import ATTRIBUTES, install_driver
from sendoff.versioning.repository import Repository
from sendoff.versioning.starting import ignore_reports, start_repository

_CHANGES = Effect.WRITES | Effect.PERSON_ONLY
_REACHES_OUT = _CHANGES | Effect.SENDS


class Arranged(Standing):
    message: str


async def _arrange(context: Context, work: Callable[[Repository], str]) -> Arranged:
    """`work` says what it has done."""

    def arrange(repository: Repository) -> Arranged:
        message = work(repository)
        return Arranged(**vars(remotes.standing_of(repository)), message=message)

    return await (await Access.of(context)).run(arrange)


@operation(_CHANGES, example={})
async def git_init(context: Context, arguments: Arguments) -> Arranged:
    """Makes the workspace's folder a git repository, unless it is in one."""
    git = git_for(context)
    is_new = await git.in_background(lambda: start_repository(git, context.session.limits))
    if is_new:
        ignore_reports(context.workspace)

    def tell(repository: Repository) -> str:
        if is_new:
            return f"Started a repository in {repository.top}. Next, commit the workspace's files."
        return f"The workspace is already in the repository at {repository.top}."

    return await _arrange(context, tell)


class SetIdentity(Arguments):
    name: NewName
    email: NewName


@operation(_CHANGES, example={"name": "Your Name", "email": "you@example.com"})
async def git_set_identity(context: Context, arguments: SetIdentity) -> Arranged:
    """Sets the name and the e-mail address that commits in this repository carry."""

    def set_it(repository: Repository) -> str:
        repository.set_identity(arguments.name, arguments.email)
        return f"Commits here are now by {arguments.name}."

    return await _arrange(context, set_it)


class SetRemote(Arguments):
    url: NewName


@operation(_CHANGES, example={"url": "../shared.git"})
async def git_set_remote(context: Context, arguments: SetRemote) -> Arranged:
    """Sets the address of the remote that the branch syncs with, which is added if there is none."""

    def set_it(repository: Repository) -> str:
        remotes.set_remote(repository, arguments.url)
        return "The remote is set. Sync to use it."

    return await _arrange(context, set_it)


@operation(_REACHES_OUT, example={})
async def git_fetch(context: Context, arguments: Arguments) -> Arranged:
    """Learns what the remote has, and changes no file."""

    def fetch(repository: Repository) -> str:
        remote = remotes.standing_of(repository).remote or remotes.target_of(repository).remote
        remotes.fetch(repository, remote, context.caller.network)
        behind = remotes.standing_of(repository).behind
        return f"{remote} has {counted(behind, 'new commit') if behind else 'nothing new'} for this branch."

    return await _arrange(context, fetch)


@operation(_REACHES_OUT, example={})
async def git_publish(context: Context, arguments: Arguments) -> Arranged:
    """Pushes the branch to one of its own name on the remote, and makes it sync with that."""

    def publish(repository: Repository) -> str:
        target, head = remotes.target_of(repository, is_publishing=True), repository.head()
        if head is None:
            raise UsageError("nothing_committed", "Nothing has been committed yet.", "Commit first.")
        remotes.push(repository, target, head, context.caller.network)
        return f"Published {target.name}."

    return await _arrange(context, publish)


class Branches(Model):
    branches: list[Branch]


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def git_branches(context: Context, arguments: Arguments) -> Branches:
    """Lists the local branches, and those that only the remote had at the last fetch."""
    return Branches(branches=await (await Access.of(context)).run(branches.branches_of))


class SwitchBranch(Arguments):
    name: NewName
    create: bool = False


@operation(_CHANGES, example={"name": "refunds", "create": True})
async def git_switch(context: Context, arguments: SwitchBranch) -> Arranged:
    """Goes to another branch, or to a new one. Uncommitted work comes along."""

    def switch(repository: Repository) -> str:
        (branches.create_branch if arguments.create else branches.switch_to)(repository, arguments.name)
        return f"Now on {arguments.name}."

    return await _arrange(context, switch)


@operation(_CHANGES, example={})
async def git_install_driver(context: Context, arguments: Arguments) -> Arranged:
    """Makes plain `git merge`, `git pull` and `git rebase` merge this workspace's files by field."""

    def install(repository: Repository) -> str:
        install_driver(repository, context.workspace.store.path(ATTRIBUTES))
        return f"Git now merges by field in this clone. Commit {ATTRIBUTES}, and do this once in each other."

    return await _arrange(context, install)
