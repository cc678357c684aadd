"""The CI systems that a pipeline can be written for."""

from typing import Literal

System = Literal["github", "gitlab", "azure", "jenkins"]

SYSTEM_TITLES: dict[System, str] = {
    "github": "GitHub Actions",
    "gitlab": "GitLab CI",
    "azure": "Azure Pipelines",
    "jenkins": "Jenkins",
}
MOST_SHARDS = 50
