/** The questions and approvals of all rooms that wait for a person. */

import { answerOf, api } from "../api/client";
import type { Question } from "../api/types";
import { useGateway } from "./state";

export async function loadQuestions() {
  useGateway.setState({ questions: await answerOf(api.GET("/api/questions")) });
}

export function setQuestionsOf(roomId: string, open: Question[]) {
  useGateway.setState(({ questions }) => ({
    questions: [...questions.filter(({ task_id }) => task_id !== roomId), ...open],
  }));
}

export function noteQuestion(question: Question, isOpen: boolean) {
  const others = useGateway
    .getState()
    .questions.filter(({ request_id }) => request_id !== question.request_id);
  useGateway.setState({ questions: isOpen ? [...others, question] : others });
}

export function answerQuestion({ request_id }: Question, answer: string) {
  return answerOf(api.POST("/api/question", { body: { request_id, answer } }));
}
