"""A real FastAPI service, with roles and with resources that need each other. Faults can be planted."""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from itertools import count
from typing import Annotated, Any, Literal

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

PASSWORDS = {"admin": "admin-passphrase", "reader": "reader-passphrase"}
MOST_PAGES = 5000

Fault = Literal["dropped field", "boundary", "role"]


class Login(BaseModel):
    username: str
    password: str


class Token(BaseModel):
    access_token: str


class Refusal(BaseModel):
    detail: str


class NewAuthor(BaseModel):
    name: str = Field(min_length=1, max_length=40)
    born: date | None = None


class Author(NewAuthor):
    id: int


class NewBook(BaseModel):
    title: str = Field(min_length=1)
    author_id: int
    pages: int = Field(ge=1, le=MOST_PAGES)
    genre: Literal["novel", "poetry"] = "novel"


class BookChange(BaseModel):
    title: str | None = Field(default=None, min_length=1)


class Book(NewBook):
    id: int


class Books(BaseModel):
    items: list[Book]
    total: int


class NewReview(BaseModel):
    stars: int = Field(ge=1, le=5)


class Review(NewReview):
    id: int
    book_id: int


@dataclass
class Library:
    faults: set[Fault] = field(default_factory=set)
    """They can be changed while it runs, and its document stays the same."""

    url: str = ""
    document: dict[str, Any] = field(default_factory=dict)
    tokens: dict[str, str] = field(default_factory=dict)
    shelves: dict[str, dict[int, dict]] = field(
        default_factory=lambda: {"authors": {}, "books": {}, "reviews": {}}
    )
    _numbers: Iterator[int] = field(default_factory=lambda: count(101))

    def add(self, shelf: str, item: BaseModel, **more: int) -> dict:
        number = next(self._numbers)
        return self.shelves[shelf].setdefault(number, item.model_dump(mode="json") | more | {"id": number})

    def get(self, shelf: str, number: int) -> dict:
        if number not in self.shelves[shelf]:
            raise HTTPException(404, "There is no such thing.")
        return self.shelves[shelf][number]

    def remove(self, shelf: str, number: int) -> None:
        del self.shelves[shelf][self.get(shelf, number)["id"]]


@contextmanager
def serving_library(*faults: Fault) -> Iterator[Library]:
    library = Library(set(faults))
    application = _application(library)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        library.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        library.document = application.openapi() | {"servers": [{"url": library.url}]}
        server = uvicorn.Server(
            uvicorn.Config(application, log_config=None, log_level="critical", lifespan="off")
        )
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield library
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def _application(library: Library) -> FastAPI:
    refusals: Any = {status: {"model": Refusal} for status in (400, 401, 404)}
    application = FastAPI(title="Library", responses=refusals, generate_unique_id_function=lambda it: it.name)

    async def user(bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> str:
        if bearer.credentials not in library.tokens:
            raise HTTPException(401, "Log in first.")
        return library.tokens[bearer.credentials]

    @application.post("/auth/login", tags=["Auth"])
    async def log_in(login: Login) -> Token:
        if PASSWORDS.get(login.username) != login.password:
            raise HTTPException(401, "That is wrong.")
        library.tokens[token := secrets.token_urlsafe()] = login.username
        return Token(access_token=token)

    @application.get("/admin/users", tags=["Admin"], responses={403: {"model": Refusal}})
    async def list_users(name: Annotated[str, Depends(user)]) -> list[str]:
        if name != "admin" and "role" not in library.faults:
            raise HTTPException(403, "It is for administrators.")
        return list(PASSWORDS)

    for routes in (_authors, _books, _reviews):
        application.include_router(routes(library), dependencies=[Depends(user)])
    return application


def _authors(library: Library) -> APIRouter:
    router = APIRouter(prefix="/authors", tags=["Authors"])

    @router.post("", status_code=201)
    async def create_author(author: NewAuthor) -> Author:
        return library.add("authors", author)

    @router.get("")
    async def list_authors() -> list[Author]:
        return list(library.shelves["authors"].values())

    @router.get("/{author_id}")
    async def get_author(author_id: int) -> Author:
        author = library.get("authors", author_id)
        return JSONResponse({"id": author["id"]}) if "dropped field" in library.faults else author

    @router.put("/{author_id}")
    async def replace_author(author_id: int, author: NewAuthor) -> Author:
        library.get("authors", author_id).update(author.model_dump(mode="json"))
        return library.get("authors", author_id)

    @router.delete("/{author_id}", status_code=204)
    async def delete_author(author_id: int) -> None:
        library.remove("authors", author_id)

    return router


def _books(library: Library) -> APIRouter:
    router = APIRouter(prefix="/books", tags=["Books"])

    @router.post("", status_code=201)
    async def create_book(book: NewBook) -> Book:
        if book.pages == MOST_PAGES and "boundary" in library.faults:
            raise IndexError
        library.get("authors", book.author_id)
        return library.add("books", book)

    @router.get("")
    async def list_books(limit: Annotated[int, Query(ge=1, le=100)] = 100) -> Books:
        books = list(library.shelves["books"].values())
        return Books(items=books[-limit:], total=len(books))

    @router.get("/{book_id}")
    async def get_book(book_id: int) -> Book:
        return library.get("books", book_id)

    @router.patch("/{book_id}")
    async def change_book(book_id: int, change: BookChange) -> Book:
        library.get("books", book_id).update(change.model_dump(exclude_none=True))
        return library.get("books", book_id)

    @router.delete("/{book_id}", status_code=204)
    async def delete_book(book_id: int) -> None:
        library.remove("books", book_id)

    return router


def _reviews(library: Library) -> APIRouter:
    router = APIRouter(prefix="/books/{book_id}/reviews", tags=["Reviews"])

    @router.post("", status_code=201)
    async def create_review(book_id: int, review: NewReview) -> Review:
        return library.add("reviews", review, book_id=library.get("books", book_id)["id"])

    @router.get("/{review_id}")
    async def get_review(book_id: int, review_id: int) -> Review:
        library.get("books", book_id)
        return library.get("reviews", review_id)

    @router.delete("/{review_id}", status_code=204)
    async def delete_review(book_id: int, review_id: int) -> None:
        library.get("books", book_id)
        library.remove("reviews", review_id)

    return router
