"""How the backends read a prompt. Its last cue, such as `job m17`, says what to do."""

import re


def job_in(prompt):
    return re.findall(r"\b(job|essay|risky|project) (m\d+[abc]?)\b", prompt)[-1]


def prompt_record(prompt):
    return {"mark": job_in(prompt)[1], "warned": "Check what is done already" in prompt}
